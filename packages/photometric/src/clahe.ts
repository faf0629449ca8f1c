import type { Transform } from '@maskline/core';
import { drawFrom, expectNoOtherOptions, expectPositiveRange, optionsOf } from '@maskline/core/plugin';
import type { Range } from '@maskline/core/plugin';
import { equalizeTiles, expectTileCounts, mapPixels } from '@maskline/pixels';
import { byChance } from './by-chance.js';

export interface ClaheOptions {
  /** The most that a bin of a tile's histogram may hold, as a multiple of the mean bin. Default 1 to 4. */
  readonly clipLimit?: Range;
  /** Tiles across, up to 256. Default 8. */
  readonly columns?: number;
  /** Tiles down, up to 256. Default 8. */
  readonly rows?: number;
  /** From 0 to 1. Default 1. */
  readonly probability?: number;
}

/** Contrast-limited adaptive histogram equalisation of Lab's lightness. It renders the sample at its current size. */
export function clahe(options: ClaheOptions = {}): Transform {
  const { clipLimit = [1, 4], columns = 8, rows = 8, probability = 1, ...unknown } = optionsOf('clahe', options);
  expectNoOtherOptions('clahe', unknown);
  expectPositiveRange('clahe', 'clipLimit', clipLimit);
  expectTileCounts('clahe', columns, rows);
  return byChance('clahe', probability, (sample, random) =>
    mapPixels(sample, (picture) => equalizeTiles(picture, { clipLimit: drawFrom(clipLimit, random), columns, rows })),
  );
}
