import type { BatchData, Sample } from '@maskline/core';

/** Only a batch with a tile has them. An image that is no tile has its whole self as its window. */
export function tileWindows(samples: readonly Sample[]): Pick<BatchData, 'tileWindows'> {
  if (!samples.some(({ source }) => source.window)) return {};
  const windows = samples.flatMap(({ source: { window, picture } }) => window ?? [0, 0, picture.width, picture.height]);
  return { tileWindows: { type: 'int32', data: Int32Array.from(windows), dims: [samples.length, 4] } };
}
