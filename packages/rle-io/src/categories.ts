import { badOption, type Category, type Id } from '@maskline/core';

export type Categories = readonly Pick<Category, 'id'>[];

/** The ids in the order given. */
export function categoryIds(stage: string, categories: Categories | undefined): Id[] {
  const listed: unknown = categories;
  const ids: unknown[] = Array.isArray(listed) ? listed.map((category: Partial<Category> | null) => category?.id) : [];
  if (ids.length === 0 || !ids.every(isId) || new Set(ids).size !== ids.length) {
    throw badOption(stage, 'categories', "the dataset's categories, each with an id of its own", categories);
  }
  return ids;
}

/** As a dataset orders them by default: numbers rising, then strings. */
export function sortIds(ids: readonly Id[]): Id[] {
  const numbers = ids.filter((id) => typeof id !== 'string').sort((a, b) => (a < b ? -1 : 1));
  return [...numbers, ...ids.filter((id) => typeof id === 'string').sort()];
}

const isId = (id: unknown): id is Id => typeof id === 'number' || typeof id === 'string' || typeof id === 'bigint';
