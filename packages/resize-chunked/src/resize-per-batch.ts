import { MasklineError, type SizeOption, transform, type Transform } from '@maskline/core';
import { createRandom } from '@maskline/core/engine';
import { badOption, expectNoOtherOptions, expectOneOf, optionsOf, toSize } from '@maskline/core/plugin';
import { type ResampleOptions, stretch } from './stretch.js';

export interface ResizePerBatchOptions extends ResampleOptions {
  /** The sizes to draw from. One that is listed twice is twice as likely. Required. */
  readonly sizes: readonly SizeOption[];
}

/**
 * Stretches all the samples of a loader's batch to one size, drawn by the seed, the epoch and the batch's position.
 * Where there are no batches, as in a plain stream or an export, each slot draws its own.
 */
export function resizePerBatch(options: ResizePerBatchOptions): Transform {
  const name = 'resizePerBatch';
  const { sizes, antialias, ...unknown } = optionsOf(name, options);
  expectNoOtherOptions(name, unknown);
  const listed: unknown = sizes;
  if (!Array.isArray(listed) || sizes.length === 0) throw badOption(name, 'sizes', 'a list of at least one', sizes);
  const targets = sizes.map((size) => toSize(name, 'sizes', size));
  expectOneOf(name, 'antialias', antialias ?? true, [true, false]);

  return transform(name, (sample) => {
    const { seed, epoch, slot, firstSlotOfBatch = slot } = sample.context;
    if (seed === undefined) {
      const reason = 'the sample has no seed; put seeded(n) at the start of the stream, or use a loader';
      throw new MasklineError('NOT_SEEDED', reason, { kind: 'usage' });
    }
    // The sample's own randomness would differ for its neighbours, its substitutes and its views.
    return stretch(sample, createRandom(name, seed, epoch, firstSlotOfBatch).pick(targets), antialias);
  });
}
