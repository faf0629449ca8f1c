import { runsBox } from '@maskline/masks';
import { countDrop } from './drops.js';
import { edited } from './edited.js';
import { locateError } from './errors.js';
import { type Box, clipBox, hasExtent } from './geometry.js';
import type { Instance } from './instance.js';
import { fillMask } from './mask.js';
import type { Sample } from './model.js';
import { placeOf } from './sample.js';

/**
 * Fills masks at the current size, tightens the boxes that ask for it, and drops and counts what is gone.
 * Fills are remembered, so settling twice costs little and changes nothing.
 */
export function settle(sample: Sample): Sample {
  const instances: Instance[] = [];
  for (const instance of sample.instances) {
    const settled = settleInstance(instance, sample);
    if (typeof settled === 'string') countDrop(sample.context.tally, instance, settled);
    else instances.push(settled);
  }
  const unchanged = sample.instances.every((instance, i) => instance === instances[i]);
  return unchanged ? sample : { ...sample, instances };
}

const sameBox = (a: Box, b: Box): boolean => a[0] === b[0] && a[1] === b[1] && a[2] === b[2] && a[3] === b[3];

/** The instance, or the reason to drop it. */
function settleInstance(instance: Instance, sample: Sample): Instance | string {
  let box = clipBox(instance.box, sample);
  if (instance.mask) {
    try {
      const runs = fillMask(instance.mask, sample);
      if (runs.counts.length < 2) return 'empty-mask';
      if (instance.boxFromMask) box = runsBox(runs) ?? box;
    } catch (error) {
      throw locateError(error, { ...placeOf(sample), annotationId: instance.id });
    }
  }
  if (!hasExtent(box)) return 'empty-box';
  return sameBox(box, instance.box) ? instance : edited(instance, { box });
}
