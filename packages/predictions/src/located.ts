import type { ErrorPlace } from '@maskline/core';
import { locateError } from '@maskline/core/plugin';

/** Runs `work`, and names the place in any error. */
export function located<Result>(place: ErrorPlace, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw locateError(error, place);
  }
}
