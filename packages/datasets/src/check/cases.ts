import type { Finding } from '@maskline/core';
import type { CaseListener } from '../findings.js';
import { checkOptions, type DatasetOptions } from '../options.js';
import { findDataset } from '../readers/choose-reader.js';
import { chooseSplit } from '../readers/choose-split.js';
import { checkSplit } from './one-split.js';

/** Checks the split that `openDataset` would open. A finding keeps a few examples, but `onCase` hears every case. */
export async function checkEachCase(
  path: string,
  given: DatasetOptions,
  onCase: CaseListener,
): Promise<readonly Finding[]> {
  checkOptions('checkDataset', path, given);
  const options = { ...given, onError: 'skip', onCase } as const;
  const found = await findDataset(path, options);
  return (await checkSplit(found, chooseSplit(path, found.splits, given.split), options, false)).report.findings;
}
