// What LVIS adds to COCO: counts for each category, and for each image the lists that a federated loss needs.
import type { Category, Id, Sample } from '@maskline/core';
import { toNumber } from '@maskline/core/plugin';
import type { Fields } from './store/records.js';

const [NEGATIVE, NOT_EXHAUSTIVE] = ['neg_category_ids', 'not_exhaustive_category_ids'];

export function readCounts(entry: Fields): Pick<Category, 'counts'> {
  const [images, instances] = [entry.image_count, entry.instance_count].map(toNumber);
  const counts = {
    ...(Number.isFinite(images) && { image_count: images }),
    ...(Number.isFinite(instances) && { instance_count: instances }),
    ...(typeof entry.frequency === 'string' && { frequency: entry.frequency }),
  };
  return Object.keys(counts).length > 0 ? { counts } : {};
}

/** Also for hashing: checkpoints hold fingerprints that were taken without counts. */
export function withoutCounts(category: Category): Category {
  const copy = { ...category };
  delete copy.counts;
  return copy;
}

export const namesFederated = (imageFields: readonly string[] = []): boolean =>
  imageFields.includes(NEGATIVE) || imageFields.includes(NOT_EXHAUSTIVE);

/**
 * Turns an image's lists of category ids into labels. `sourceIds` has the ids that each label stands for:
 * a merged category is absent only if all its members are, and is not exhaustive if any is not.
 */
export function federatedReader(
  categories: readonly Category[],
  sourceIds: readonly (readonly Id[])[],
): (fields?: Fields) => Sample['federated'] {
  const labelOf = new Map(sourceIds.flatMap((ids, label) => ids.map((id) => [String(id), label] as const)));
  const idsIn = (value: unknown): string[] => (Array.isArray(value) ? value.map(String) : []);
  const labelsOf = (ids: readonly string[]): number[] => [...new Set(ids.flatMap((id) => labelOf.get(id) ?? []))];
  const withId = (label: number): { label: number; categoryId: Id } => ({ label, categoryId: categories[label].id });
  return (fields = {}) => {
    const absent = idsIn(fields[NEGATIVE]);
    const isAbsent = (label: number): boolean => sourceIds[label].every((id) => absent.includes(String(id)));
    return {
      negative: labelsOf(absent).filter(isAbsent).map(withId),
      notExhaustive: labelsOf(idsIn(fields[NOT_EXHAUSTIVE])).map(withId),
    };
  };
}
