import { type Dataset, type ErrorPlace, locateError, type Sample } from '@maskline/core';
import { isSystemFault, retrySystemFaults } from '@maskline/core/engine';

export type SampleSource = Pick<Dataset, 'length' | 'get' | 'summary'>;

const DEEPEST_CAUSE = 8;

/** The fault of the system that an error is, or that it was made of. */
export function systemCauseOf(error: unknown): unknown {
  for (let depth = 0; depth < DEEPEST_CAUSE && error instanceof Error; depth++, error = error.cause) {
    if (isSystemFault(error) || error.message === 'Array buffer allocation failed') return error;
  }
  return undefined;
}

/** A dataset's sample, asked for again after a fault of the system. It waits only if the dataset does. */
export function getSample(dataset: SampleSource, index: number): Sample | Promise<Sample> {
  const again = (error: unknown): Promise<Sample> => {
    if (!isWorthRetry(error)) throw error;
    return retrySystemFaults(async () => {
      try {
        return await dataset.get(index);
      } catch (next) {
        throw isWorthRetry(next) ? systemCauseOf(next) : next;
      }
    });
  };
  try {
    const got = dataset.get(index);
    return 'then' in got ? got.then(undefined, again) : got;
  } catch (error) {
    return again(error);
  }
}

/** A `SYSTEM_FAULT` has had its tries. */
const isWorthRetry = (error: unknown): boolean =>
  systemCauseOf(error) !== undefined && (error as { code?: unknown }).code !== 'SYSTEM_FAULT';

/** Names the image that failed, so that a bad partner is not blamed on the sample that drew it. */
export async function getLocated(dataset: SampleSource, index: number): Promise<Sample> {
  try {
    return await getSample(dataset, index);
  } catch (error) {
    throw locateError(error, { stage: 'dataset', ...summaryPlace(dataset, index) });
  }
}

export function summaryPlace(dataset: SampleSource, index: number): ErrorPlace {
  const summary = dataset.summary?.(index);
  return summary ? { file: summary.file, imageId: summary.imageId } : {};
}
