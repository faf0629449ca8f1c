import { type BatchData, keepInstances, type Sample } from '@maskline/core';
import { isVoid } from '@maskline/core/plugin';
import type { Settings } from './options.js';

/** A dropped crowd is still no background, so a class map keeps its pixels as void. */
export function withoutCrowds(sample: Sample, { classMap }: Settings): Sample {
  const kept = keepInstances(sample, 'crowd', ({ crowd }) => !crowd);
  if (!classMap || kept === sample) return kept;
  return { ...sample, instances: sample.instances.map((each) => (each.crowd ? { ...each, stuff: true } : each)) };
}

/** Whether each instance is stuff. All batches of a dataset with stuff have it, and none of one without. */
export function stuffTensor(samples: readonly Sample[]): Pick<BatchData, 'stuff'> {
  const declared = samples[0].context.dataset?.categories.some(({ stuff }) => stuff);
  if (!declared && !samples.some(({ instances }) => instances.some(({ stuff }) => stuff))) return {};
  const data = Uint8Array.from(samples.flatMap(({ instances }) => instances.map(({ stuff }) => (stuff ? 1 : 0))));
  return { stuff: { type: 'uint8', data, dims: [data.length] } };
}

export const voidsOf = ({ instances }: Sample): Sample['instances'] => instances.filter(isVoid);
