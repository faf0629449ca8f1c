import { count, locateError, type Sample, settle, type Transform } from '@maskline/core';
import { concatMap } from 'rxjs';

function unlessEmpty(sample: Sample): Sample[] {
  const settled = settle(sample);
  if (settled.instances.some(({ crowd }) => !crowd)) return [settled];
  count(sample.context.tally.skippedSamples, 'empty');
  return [];
}

/**
 * Leaves out samples with no instances, or only crowds. A loader then draws a substitute, so batches stay full.
 * Put it after the last transform that can remove an instance. In evaluation it passes everything.
 */
export function skipEmpty(): Transform {
  // Not a `transform`: that would fork the survivors, and adding this filter would change their later draws.
  return concatMap((sample) => {
    try {
      return sample.context.evaluation ? [sample] : unlessEmpty(sample);
    } catch (error) {
      throw locateError(error, { stage: 'skipEmpty' });
    }
  });
}
