import { type Dataset, type ErrorPlace, locateError, type Sample } from '@maskline/core';

export type SampleSource = Pick<Dataset, 'length' | 'get' | 'summary'>;

/** Names the image that failed, so that a bad partner is not blamed on the sample that drew it. */
export async function getLocated(dataset: SampleSource, index: number): Promise<Sample> {
  try {
    return await dataset.get(index);
  } catch (error) {
    throw locateError(error, { stage: 'dataset', ...summaryPlace(dataset, index) });
  }
}

export function summaryPlace(dataset: SampleSource, index: number): ErrorPlace {
  const summary = dataset.summary?.(index);
  return summary ? { file: summary.file, imageId: summary.imageId } : {};
}
