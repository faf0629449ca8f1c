import { MasklineError } from '@maskline/core';
import { IMAGENET, type NormalizeOptions } from './statistics.js';

type Statistics = Required<Omit<NormalizeOptions, 'allowUnusual'>>;

/** In levels. Published copies of ImageNet's mean differ by less. */
const SAME_MEAN = 2;

/** Refuses statistics that were most likely written for the other scale or channel order. */
export function expectPlausible(statistics: Statistics): void {
  const { mean, std, scale } = statistics;
  const isLarge = (value: number): boolean => Math.abs(value) > 1;
  // A mean of 0 and a std of 1 mean "leave it" on either scale.
  const meanIsOff = scale === '0-1' ? mean.some(isLarge) : !mean.some(isLarge) && mean.some((value) => value !== 0);
  const stdIsOff = scale === '0-1' ? std.some(isLarge) : std.some((value) => value < 1);
  if (meanIsOff || stdIsOff) throw wrongScale(statistics, meanIsOff, stdIsOff);
  expectOrder(statistics);
}

function wrongScale({ mean, std, scale }: Statistics, meanIsOff: boolean, stdIsOff: boolean): MasklineError {
  const [other, convert] = scale === '0-1' ? ['0-255', 'divide'] : ['0-1', 'multiply'];
  const suspects = [meanIsOff && `mean [${mean.join(', ')}]`, stdIsOff && `std [${std.join(', ')}]`].filter(Boolean);
  const restIsNeutral = meanIsOff ? std.every((value) => value === 1) : mean.every((value) => value === 0);
  // Where mean and std disagree with each other, no scale suits both.
  const fix =
    (meanIsOff && stdIsOff) || restIsNeutral
      ? `set \`scale: '${other}'\``
      : `${convert} ${meanIsOff ? 'mean' : 'std'} by 255`;
  const problem = `scale is '${scale}', but ${suspects.join(' and ')} would suit ${other}`;
  return refusal('SCALE_MISMATCH', `${problem}; ${fix}`, other, scale);
}

function expectOrder({ mean, scale, order }: Statistics): void {
  const levels = mean.map((value) => (scale === '0-1' ? value * 255 : value));
  const blueFirst = order === 'bgr' ? levels : levels.toReversed();
  if (!blueFirst.every((level, channel) => Math.abs(level - IMAGENET.mean[channel] * 255) < SAME_MEAN)) return;
  const other = order === 'bgr' ? 'rgb' : 'bgr';
  const problem = `order is '${order}', but mean [${mean.join(', ')}] is ImageNet's in ${other} order`;
  throw refusal('ORDER_MISMATCH', `${problem}; reverse mean and std, or set \`order: '${other}'\``, other, order);
}

function refusal(code: string, reason: string, expected: string, actual: string): MasklineError {
  const details = { stage: 'normalize', expected, actual, kind: 'usage' } as const;
  return new MasklineError(code, `${reason}. If it is meant, set \`allowUnusual: true\``, details);
}
