import { createHash } from 'node:crypto';
import { type Category, isMasklineError, stringifyJson } from '@maskline/core';
import { assignLabels, sortById } from '../categories.js';
import { FindingLog } from '../findings.js';
import type { InstanceColumns } from './dataset.js';
import type { Draft } from './draft.js';
import type { Joined } from './join.js';

/** Checkpoints hold this, so the same files and options must give the same value in every release. */
export function fingerprintOf(draft: Draft, content: object, { starts, addresses, labels }: InstanceColumns): string {
  const { images, incompleteImages } = draft;
  // Paths and messages stay out, so that moving the files changes nothing. SHA-1 is enough to notice a change, and quick.
  const hash = createHash('sha1').update(stringifyJson(content));
  for (const block of draft.records.contents()) hash.update(block);
  hash.update(starts).update(addresses).update(labels);
  hash.update(
    Uint8Array.from(images, ({ id, error }) => Number(error !== undefined || incompleteImages.has(String(id)))),
  );
  return hash.digest('hex').slice(0, 32);
}

/** The split's own categories, where those from elsewhere leave each of its labels as it is. */
export function hashedCategories(draft: Draft, joined: Joined): readonly Category[] {
  const { ownCategories: own, options } = draft;
  if (!own) return joined.categories;
  const keyOf = ({ id, name }: Category): unknown => (draft.categoriesAre === 'names' ? name : id);
  const labels = new Map(draft.categories.map((category) => [keyOf(category), joined.labelOf.get(category)]));
  try {
    const { categories, labelOf } = assignLabels(sortById(own), new Set(), options, new FindingLog());
    return own.every((each) => labelOf.get(each) === labels.get(keyOf(each))) ? categories : joined.categories;
  } catch (error) {
    // An option may name a category that only another split has.
    if (isMasklineError(error) && error.code === 'BAD_OPTION') return joined.categories;
    throw error;
  }
}
