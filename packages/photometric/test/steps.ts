import { applyTransform, createSample, type InstanceInput, type Sample, seeded, type Transform } from '@maskline/core';
import { blur, brightness, contrast, grayscale, hue, saturation } from '@maskline/photometric';
import { render } from '@maskline/pixels';
import { pipe } from 'rxjs';

export type Steps = [name: string, amount: number][];

const FIXED: Record<string, (range: [number, number]) => Transform> = {
  brightness: (range) => brightness({ range }),
  contrast: (range) => contrast({ range }),
  saturation: (range) => saturation({ range }),
  hue: (range) => hue({ range }),
  grayscale: () => grayscale(),
  blur: (sigma) => blur({ sigma, size: 7 }),
};

/** The steps that the peer's script takes, as transforms with nothing left to chance. */
export const fixedSteps =
  (steps: Steps): Transform =>
  (stream) =>
    steps.reduce((before, [name, amount]) => before.pipe(FIXED[name]([amount, amount])), stream);

export const rawSample = (width: number, height: number, data: ArrayLike<number>, instances: InstanceInput[] = []) =>
  createSample({ picture: { kind: 'raw', width, height, data: Uint8Array.from(data) }, instances });

export const run = async (step: Transform, sample: Sample, seed = 0) =>
  (await applyTransform(pipe(seeded(seed), step), sample))[0];

export const pixelsAfter = async (step: Transform, sample: Sample, seed = 0) =>
  (await render(await run(step, sample, seed))).data;

export const largestGap = (a: Uint8Array, b: ArrayLike<number>) =>
  a.reduce((most, level, i) => Math.max(most, Math.abs(level - b[i])), 0);

/** A range that leaves nothing to chance. */
export const only = (value: number): [number, number] => [value, value];
