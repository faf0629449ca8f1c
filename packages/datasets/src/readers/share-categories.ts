import type { Category } from '@maskline/core';
import { sortById } from '../categories.js';
import { groupBy } from '../file-names.js';
import { show, showSome } from '../findings.js';
import { toName } from '../names.js';
import type { Draft } from '../store/draft.js';
import { roleOf } from './split-names.js';

export interface SplitCategories {
  readonly split?: string;
  readonly categories: readonly Category[];
}

/** Gives a split the categories of all splits, so that a label means the same in each. */
export function shareCategories(draft: Draft, others: readonly SplitCategories[], openedAlone: boolean): void {
  if (draft.categoriesAre === 'names') return numberByName(draft, others, openedAlone);
  if (others.length === 0) return;
  const own = byName(draft.categories);
  const lists = [{ split: draft.split, categories: draft.categories }, ...others]
    .sort((a, b) => (rankOf(a.split) < rankOf(b.split) ? -1 : 1))
    .map(({ categories }) => byName(categories));
  const union = new Map<string, Category>();
  for (const list of lists) for (const [key, category] of list) if (!union.has(key)) union.set(key, category);
  const idsAgree =
    new Set([...union.values()].map(({ id }) => id)).size === union.size &&
    lists.every((list) => [...list].every(([key, { id }]) => union.get(key)?.id === id));
  if (idsAgree && union.size === own.size) return;

  const file = { file: draft.file };
  const names = showSome(others.map(({ split }) => String(split)));
  // A list that the path itself states is kept, since nothing says that its neighbours belong with it.
  if (openedAlone && draft.categoriesAre === 'listed') {
    const clash = lists.map((list) => firstClash(own, list)).find(Boolean);
    if (clash) draft.findings.warn('SPLITS_DISAGREE', `${show(clash.name)} has another label in ${names}`, file);
    return;
  }
  let highestId = draft.categories.reduce((most, { id }) => (typeof id === 'number' ? Math.max(most, id) : most), -1);
  const shared = [...union].map(([key, other]) => own.get(key) ?? (idsAgree ? other : { ...other, id: ++highestId }));
  draft.ownCategories ??= draft.categories;
  draft.categories = shared;
  draft.categoriesInOrder = !idsAgree;
  if (!idsAgree) {
    const message = `${names} and this split number their categories differently, so labels are matched by name`;
    draft.findings.warn('LABELS_FROM_SPLITS', message, file);
  }
}

/** The training split comes first, so that its labels are the ones that stay. */
const rankOf = (split = ''): string => `${roleOf(split) === 'train' ? 0 : 1}${split}`;

/** In label order. A name that a list has twice, as Roboflow's may, is two keys. */
function byName(categories: readonly Category[]): Map<string, Category> {
  const keyed = new Map<string, Category>();
  for (const category of sortById(categories)) {
    let key = toName(category.name).toLowerCase();
    while (keyed.has(key)) key += '\n';
    keyed.set(key, category);
  }
  return keyed;
}

/** The first category that has one label in this list and another in that. */
function firstClash(own: Map<string, Category>, other: Map<string, Category>): Category | undefined {
  const labels = new Map([...other.keys()].map((key, label) => [key, label]));
  return [...own].find(([key], label) => (labels.get(key) ?? label) !== label)?.[1];
}

/** For a format that has names alone: they are sorted, and numbered from 1. */
function numberByName(draft: Draft, others: readonly SplitCategories[], openedAlone: boolean): void {
  const numbered = (categories: readonly Category[]): Category[] =>
    [...groupBy(categories, ({ name }) => name).values()]
      .sort(([a], [b]) => (a.name < b.name ? -1 : 1))
      .map(([first], position) => ({ ...first, id: position + 1 }));
  const own = numbered(draft.categories);
  draft.categories = numbered([...own, ...others.flatMap(({ categories }) => categories)]);
  const ids = new Map<unknown, Category['id']>(draft.categories.map(({ id, name }) => [name, id]));
  draft.categoryReferences.rename((name) => ids.get(name));
  if (draft.categories.length === own.length) return;
  draft.ownCategories = own;
  if (!openedAlone) return;
  const names = showSome(others.map(({ split }) => String(split)));
  const message = `the classes of the folders beside this one (${names}) are counted too, so that labels agree`;
  draft.findings.warn('LABELS_FROM_SPLITS', message, { file: draft.file });
}
