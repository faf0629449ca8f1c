import type { Collator } from '@maskline/core';
import type { CompactBatch } from '@maskline/core/engine';
import type { Settings } from './options.js';

/** Makes uint8 images in place of float32, and bits in place of dense masks. */
export function compactForm(collator: Collator, { dtype, deferNormalization, masks }: Settings): Collator {
  const mayBeFloat = dtype !== 'uint8';
  const unpackMasks = masks === 'dense';
  const compact = collator.with({
    ...(mayBeFloat && { dtype: 'uint8', deferNormalization: true }),
    ...(unpackMasks && { masks: 'bits' }),
  });
  return {
    ...compact,
    options: collator.options,
    async assemble(samples, allocate): Promise<CompactBatch> {
      const batch = await compact.assemble(samples, allocate);
      const normalize = mayBeFloat && !deferNormalization && batch.format.normalization !== undefined;
      return { ...batch, unfinished: { toFloat: normalize || dtype === 'float32', normalize, unpackMasks } };
    },
  };
}
