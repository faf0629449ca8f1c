import { MasklineError, type SizeOption, transform, type Transform } from '@maskline/core';
import { expectInteger, makeViews, tileStarts, toSize } from '@maskline/core/plugin';
import { type CutOptions, cutter, MAX_VIEWS } from './cutter.js';

export interface TilesOptions extends CutOptions {
  readonly size: SizeOption;
  /** The least number of pixels that neighbours share. Default 0. */
  readonly overlap?: number;
}

/** Emits tiles that cover a sample, row by row. The last of a row or column moves back to end at the edge. */
export function tiles(options: TilesOptions): Transform {
  const { size, overlap = 0, ...shared } = { ...options };
  const cut = cutter('tiles', shared);
  const { width, height } = toSize('tiles', 'size', size);
  expectInteger('tiles', 'overlap', overlap, 0, Math.min(width, height) - 1);

  return transform('tiles', (sample) => {
    const lefts = tileStarts(sample.width, width, overlap);
    const tops = tileStarts(sample.height, height, overlap);
    const count = lefts.length * tops.length;
    if (count > MAX_VIEWS) {
      const made = `${sample.width}x${sample.height} makes ${count} tiles`;
      const reason = `${made}, past the limit of ${MAX_VIEWS}; use larger tiles or less overlap`;
      throw new MasklineError('TOO_MANY_TILES', reason, { expected: MAX_VIEWS, actual: count, kind: 'usage' });
    }
    const regions = tops.flatMap((top) => lefts.map((left) => ({ left, top, width, height })));
    return makeViews(sample, regions, cut);
  });
}
