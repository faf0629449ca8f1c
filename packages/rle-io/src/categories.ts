import { type Category, type Id, MasklineError } from '@maskline/core';
import { badOption, expectOneOf } from '@maskline/core/plugin';
import { show, type Warn } from './values.js';

export type Categories = readonly Pick<Category, 'id'>[];

/** A label is a place in the list as it is given, or in the list sorted by id. */
export type LabelOrder = 'listed' | 'id';

/** Each label's category id. Reading and results both ask here, so that they cannot disagree. */
export function categoryIds(stage: string, categories: Categories | undefined, order: LabelOrder = 'listed'): Id[] {
  expectOneOf(stage, 'labelOrder', order, ['listed', 'id']);
  const listed: unknown = categories;
  const ids: unknown[] = Array.isArray(listed) ? listed.map((category: Partial<Category> | null) => category?.id) : [];
  if (ids.length === 0 || !ids.every(isId) || new Set(ids).size !== ids.length) {
    throw badOption(stage, 'categories', "the dataset's categories, each with an id of its own", categories);
  }
  return order === 'id' ? sortIds(ids) : ids;
}

/** As a dataset orders them by default: numbers rising, then strings. */
function sortIds(ids: readonly Id[]): Id[] {
  const numbers = ids.filter((id) => typeof id !== 'string').sort((a, b) => (a < b ? -1 : 1));
  return [...numbers, ...ids.filter((id) => typeof id === 'string').sort()];
}

export const isSortedById = (ids: readonly Id[]): boolean => sortIds(ids).every((id, label) => id === ids[label]);

export type FindCategory = (id: Id | undefined, note: Warn) => { label: number; categoryId: Id };

/** Finds an id's label. One that differs only in type is taken too, as "18" for 18. */
export function categoryFinder(ids: readonly Id[]): FindCategory {
  const labels = new Map<Id | undefined, number>(ids.map((id, label) => [id, label]));
  const labelsByText = new Map<string | undefined, number>(ids.map((id, label) => [String(id), label]));
  return (id, note) => {
    const label = labels.get(id) ?? labelsByText.get(id?.toString());
    if (label === undefined) {
      const reason = `category ${show(id)} is not among the ${ids.length} categories given`;
      throw new MasklineError('UNKNOWN_CATEGORY', reason, { actual: id });
    }
    if (ids[label] !== id) note('ID_TYPE_MISMATCH', `category_id ${show(id)} is taken as ${show(ids[label])}`);
    return { label, categoryId: ids[label] };
  };
}

const isId = (id: unknown): id is Id => typeof id === 'number' || typeof id === 'string' || typeof id === 'bigint';
