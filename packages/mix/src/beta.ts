import type { Random } from '@maskline/core';

/** A trial passes 95 times in 100 or more. If all fail, the distribution's typical value is taken. */
const TRIALS = 32;

/** A draw from Beta(alpha, alpha). */
export function drawBeta(alpha: number, random: Random): number {
  return 1 / (1 + Math.exp(drawLogGamma(alpha, random) - drawLogGamma(alpha, random)));
}

/** Marsaglia and Tsang's method. As a logarithm, since a small shape gives values that underflow. */
function drawLogGamma(shape: number, random: Random): number {
  const logUniform = (): number => Math.log(1 - random.between(0, 1));
  if (shape < 1) return drawLogGamma(shape + 1, random) + logUniform() / shape;
  const typical = shape - 1 / 3;
  for (let trial = 0; trial < TRIALS; trial++) {
    const normal = Math.sqrt(-2 * logUniform()) * Math.cos(random.between(0, 2 * Math.PI));
    const factor = (1 + normal / Math.sqrt(9 * typical)) ** 3;
    if (factor > 0 && logUniform() < normal ** 2 / 2 + typical * (1 - factor + Math.log(factor))) {
      return Math.log(typical * factor);
    }
  }
  return Math.log(typical);
}
