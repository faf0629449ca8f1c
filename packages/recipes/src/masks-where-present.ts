import type { Collator } from '@maskline/core';

/**
 * For a recipe whose `masks` only means "keep those that there are": a batch of bare boxes gives no `MASK_FROM_BOX`.
 * One in which only some masks are missing still does, and so does a collator that is asked for a form of masks.
 */
export function masksWherePresent(plain: Collator): Collator {
  // A user's wrapper around this one inherits its methods, and `plain` knows how to keep that running.
  const isUnwrapped = (receiver: Collator): boolean =>
    receiver.prepare === quiet.prepare && receiver.assemble === quiet.assemble;
  const quiet: Collator = {
    ...plain,
    async assemble(samples, allocate) {
      const batch = await plain.assemble(samples, allocate);
      if (batch.maskRuns && samples.every(({ instances }) => instances.every(({ mask }) => !mask))) {
        for (const { context } of samples) delete context.tally.warnings.MASK_FROM_BOX;
      }
      return batch;
    },
    with(overrides) {
      if (!isUnwrapped(this ?? quiet)) return plain.with.call(this, overrides);
      return overrides.masks === undefined ? masksWherePresent(plain.with(overrides)) : plain.with(overrides);
    },
    compact() {
      return isUnwrapped(this) ? masksWherePresent(plain.compact?.() ?? plain) : this;
    },
  };
  return quiet;
}
