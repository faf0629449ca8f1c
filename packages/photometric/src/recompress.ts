import type { Transform } from '@maskline/core';
import { expectNoOtherOptions, expectOneOf, optionsOf, type Range } from '@maskline/core/plugin';
import { compressedCopy, mapPixels } from '@maskline/pixels';
import { byChance } from './by-chance.js';
import { drawWhole, expectWholeRange } from './whole-ranges.js';

export interface RecompressOptions {
  /** Integers from 1 to 100, both ends included. Default 50 to 95. */
  readonly quality?: Range;
  /** Default `jpeg`. */
  readonly format?: 'jpeg' | 'webp';
  /** From 0 to 1. Default 1. */
  readonly probability?: number;
}

const NAME = 'recompress';

/** Adds the artefacts of a lossy file, by encoding and decoding the sample at its current size. */
export function recompress(options: RecompressOptions = {}): Transform {
  const { quality = [50, 95], format = 'jpeg', probability = 1, ...unknown } = optionsOf(NAME, options);
  expectNoOtherOptions(NAME, unknown);
  expectWholeRange(NAME, 'quality', quality, 1, 100);
  expectOneOf(NAME, 'format', format, ['jpeg', 'webp']);
  return byChance(NAME, probability, (sample, random) =>
    mapPixels(sample, (picture) =>
      compressedCopy(picture, { format, quality: drawWhole(quality, random), inPlace: true }),
    ),
  );
}
