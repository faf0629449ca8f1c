import type { BatchData, Collator } from '@maskline/core';

export interface CompactBatch extends BatchData {
  /** What Python must do on the device to arrive at the batch that the pipeline asks for. */
  readonly unfinished?: { readonly toFloat: boolean; readonly normalize: boolean; readonly unpackMasks: boolean };
}

/** Makes uint8 images in place of float32, and bits in place of dense masks. */
export function compactCollator(collator: Collator): Collator {
  const { dtype, deferNormalization, masks } = collator.options;
  // A collator of the user's own may know none of these options.
  if (typeof deferNormalization !== 'boolean') return collator;
  const mayBeFloat = dtype !== 'uint8';
  const unpackMasks = masks === 'dense';
  const compact = collator.with({
    ...(mayBeFloat && { dtype: 'uint8', deferNormalization: true }),
    ...(unpackMasks && { masks: 'bits' }),
  });
  return {
    ...collator,
    prepare: (sample) => compact.prepare(sample),
    async assemble(samples, allocate): Promise<CompactBatch> {
      const batch = await compact.assemble(samples, allocate);
      const normalize = mayBeFloat && !deferNormalization && batch.format.normalization !== undefined;
      return { ...batch, unfinished: { toFloat: normalize || dtype === 'float32', normalize, unpackMasks } };
    },
  };
}
