import { transform, type Transform } from '@maskline/core';

/**
 * Makes each box the extent of its mask from here on, so it stays tight through later crops and turns too.
 * An instance without a mask keeps its box.
 */
export function boxesFromMasks(): Transform {
  return transform('boxesFromMasks', (sample) => ({
    ...sample,
    instances: sample.instances.map((instance) => (instance.mask ? { ...instance, boxFromMask: true } : instance)),
  }));
}
