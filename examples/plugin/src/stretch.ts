import { expectNoOtherOptions, expectRange, place, scaling, transform, type Transform } from '@maskline/core';

export interface StretchOptions {
  /** The least and the most that the width is multiplied by. Default [0.75, 1.25]. */
  readonly range?: readonly [number, number];
}

/** Makes a sample wider or narrower. */
export function stretch({ range = [0.75, 1.25], ...unknown }: StretchOptions = {}): Transform {
  expectNoOtherOptions('stretch', unknown);
  expectRange('stretch', 'range', range, 0.1, 10);
  return transform('stretch', (sample, random) => {
    const width = Math.max(Math.round(sample.width * random.between(...range)), 1);
    // Scale by the rounded width, so that the image fills its canvas exactly.
    return place(sample, scaling(width / sample.width, 1), { width, height: sample.height });
  });
}
