import { MasklineError } from '@maskline/core';
import { deserializeError } from '@maskline/core/engine';
import type { Outcome } from '../slots/batch-maker.js';
import type { Settings } from '../options.js';

/** The files that a batch adds to the known bad ones. Throws at the first that is past the budget. */
export function newBadFiles(known: ReadonlySet<string>, { badFiles }: Outcome, settings: Settings): Set<string> {
  const { errorBudget, dataset } = settings;
  // 0.07 x 100 is a little over 7 in floating point.
  const allowed = Math.ceil(errorBudget * dataset.length * (1 - 1e-12));
  const added = new Set<string>();
  for (const [name, error] of badFiles) {
    if (known.has(name)) continue;
    const actual = known.size + added.add(name).size;
    if (actual <= allowed) continue;
    const reason =
      `${actual} bad files are more than the ${allowed} that an error budget of ${errorBudget} allows ` +
      `for ${dataset.length} images; mend them or raise \`errorBudget\`. The last: ${error.reason}`;
    const { file, imageId, annotationId } = error;
    const details = { stage: 'loader', file, imageId, annotationId, expected: allowed, actual };
    throw new MasklineError('TOO_MANY_BAD_FILES', reason, { ...details, cause: deserializeError(error) });
  }
  return added;
}
