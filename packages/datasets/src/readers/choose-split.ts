import { basename } from 'node:path';
import { MasklineError } from '@maskline/core';
import { badOption } from '@maskline/core/plugin';
import { groupBy } from '../file-names.js';
import { showSome } from '../findings.js';
import type { Split } from './reader.js';
import { isOtherWordFor } from './split-names.js';

/** The splits that a name stands for: by that very name, or else in another case, or else by another usual word. */
export function splitsNamed(splits: readonly Split[], asked: string): Split[] {
  const tests = [
    (name: string): boolean => name === asked,
    (name: string): boolean => name.toLowerCase() === asked.toLowerCase(),
    (name: string): boolean => isOtherWordFor(asked, name),
  ];
  const matches = tests.map((test) => splits.filter(({ name }) => name !== undefined && test(name)));
  return matches.find(({ length }) => length > 0) ?? [];
}

/** One for each set of images. */
export const distinctSplits = (splits: readonly Split[]): Split[] =>
  [...groupBy(splits, (split) => split.content ?? split).values()].map(([first]) => first);

/** The split that is asked for, or else the whole dataset, or else its only split. */
export function chooseSplit(path: string, splits: readonly Split[], asked?: string): Split {
  const candidates = distinctSplits(asked === undefined ? unaskedSplits(splits) : splitsNamed(splits, asked));
  if (candidates.length === 1) return candidates[0];
  if (candidates.length === 0) {
    const names = splits.flatMap(({ name }) => name ?? []);
    const expected = names.length > 0 ? `one of ${showSome(names)}` : 'left out, since the dataset is one split';
    throw badOption('dataset', 'split', expected, asked);
  }
  const names = candidates.flatMap(({ name }) => name ?? []);
  const inOwnFiles = new Set(candidates.map((split) => basename(split.path))).size > 1;
  const listed = inOwnFiles ? candidates.map((split) => `${split.name} (${basename(split.path)})`) : names;
  const reason = `the dataset has the splits ${showSome(listed)}; choose one, as in \`split: '${names[0]}'\``;
  throw new MasklineError('AMBIGUOUS_DATASET', reason, { file: path, kind: 'usage', expected: names });
}

export function unaskedSplits(splits: readonly Split[]): readonly Split[] {
  const whole = splits.filter(({ name }) => name === undefined);
  const present = splits.filter(({ absent }) => !absent);
  const sure = present.filter(({ doubtful }) => !doubtful);
  return [whole, sure, present].find(({ length }) => length > 0) ?? splits.slice(0, 1);
}
