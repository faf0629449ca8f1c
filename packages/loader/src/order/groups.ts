import { type Dataset, type ImageSummary, MasklineError } from '@maskline/core';

/** Sets of dataset indices that may share a batch. None is empty, and all threads share their memory. */
export type Groups = readonly Int32Array[];

export function summarizer(dataset: Dataset, neededBy: string): (index: number) => ImageSummary {
  if (dataset.summary) return dataset.summary.bind(dataset);
  const reason = `${neededBy} needs a dataset with summary(index); add it, or leave ${neededBy} out`;
  throw new MasklineError('NO_SUMMARY', reason, { stage: 'loader', kind: 'usage' });
}

/** One group, or portrait images apart from the rest. */
export function groupImages(dataset: Dataset, byAspect: boolean): Groups {
  const summary = byAspect ? summarizer(dataset, 'groupByAspect') : undefined;
  const landscape: number[] = [];
  const portrait: number[] = [];
  for (let index = 0; index < dataset.length; index++) {
    const size = summary?.(index);
    (size && size.height > size.width ? portrait : landscape).push(index);
  }
  return [landscape, portrait].filter((members) => members.length > 0).map(toShared);
}

function toShared(members: readonly number[]): Int32Array {
  const shared = new Int32Array(new SharedArrayBuffer(4 * members.length));
  shared.set(members);
  return shared;
}
