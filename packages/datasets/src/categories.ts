import { type Category, type Id, MasklineError } from '@maskline/core';
import { badOption } from '@maskline/core/plugin';
import { type FindingLog, show, showSome } from './findings.js';
import { withoutCounts } from './lvis.js';
import type { DatasetOptions } from './options.js';
import { nearestName, toName } from './names.js';

/** The dataset's categories, and the label that each category of the source gets. One left out has none. */
export interface Labelling {
  readonly categories: Category[];
  readonly labelOf: ReadonlyMap<Category, number>;
}

/** A category of the dataset, with those of the source that it stands for. */
interface Group {
  readonly category: Category;
  readonly members: readonly Category[];
}

/** Numbers by value, then strings. */
function compareIds(a: Id, b: Id): number {
  const byType = Number(typeof a === 'string') - Number(typeof b === 'string');
  return byType || (a < b ? -1 : a > b ? 1 : 0);
}

export const sortById = (categories: readonly Category[]): Category[] =>
  categories.toSorted((a, b) => compareIds(a.id, b.id));

const sameName = (a: string, b: string): boolean => toName(a) === toName(b);

/** Merges, selects and pins categories that are in their first order. `used` holds the categories that have instances. */
export function assignLabels(
  sorted: readonly Category[],
  used: ReadonlySet<Category>,
  { mergeCategories = {}, selectCategories, pinCategories }: DatasetOptions,
  findings: FindingLog,
): Labelling {
  let groups: Group[] = sorted.map((category) => ({ category, members: [category] }));
  groups = merge(groups, mergeCategories);
  if (selectCategories) {
    const selected = new Set(selectCategories.flatMap((key) => find(groups, key, 'selectCategories')));
    groups = groups.filter((group) => selected.has(group));
  }
  if (pinCategories) {
    const names = pinCategories.map((entry) => (typeof entry === 'string' ? entry : entry.name));
    groups = pin(groups, names, used, sorted);
  } else warnOfRepeatedNames(groups, used, findings);
  const labelOf = new Map(groups.flatMap(({ members }, label) => members.map((member) => [member, label] as const)));
  return { categories: groups.map(({ category }) => category), labelOf };
}

/** A string is a name if any category has it, and otherwise an id. */
function find(groups: readonly Group[], key: string | number, option: string): Group[] {
  const named = groups.filter(({ category }) => typeof key === 'string' && sameName(category.name, key));
  const found = named.length > 0 ? named : groups.filter(({ category }) => String(category.id) === String(key));
  if (found.length > 0) return found;
  const names = groups.map(({ category }) => category.name);
  const expected = `a category's name or id (${nearestName(key, names)}there are ${showSome(names)})`;
  throw badOption('dataset', `each entry of \`${option}\``, expected, key);
}

/** A merged category takes the lowest id of its members, and takes in any that has its name already. */
function merge(groups: readonly Group[], merges: NonNullable<DatasetOptions['mergeCategories']>): Group[] {
  const newNames = new Map<Group, string>();
  for (const [name, keys] of Object.entries(merges)) {
    for (const group of keys.flatMap((key) => find(groups, key, 'mergeCategories'))) {
      if ((newNames.get(group) ?? name) !== name) {
        throw badOption('dataset', 'mergeCategories', `free of overlap (${group.category.name} is in two)`, merges);
      }
      newNames.set(group, name);
    }
  }
  const merged = new Map<string | Group, Group>();
  for (const group of groups) {
    const name = newNames.get(group) ?? Object.keys(merges).find((each) => sameName(each, group.category.name));
    const first = merged.get(name ?? group) ?? { category: group.category, members: [] };
    const kept = first.members.length > 0 ? withoutCounts(first.category) : first.category;
    const category = { ...kept, name: name ?? group.category.name };
    merged.set(name ?? group, { category, members: [...first.members, ...group.members] });
  }
  return [...merged.values()];
}

/** Categories keep this file's ids, so that results match it. One that the file lacks gets an id past the highest. */
function pin(groups: Group[], names: string[], used: ReadonlySet<Category>, source: readonly Category[]): Group[] {
  const isUsed = ({ members }: Group): boolean => members.some((member) => used.has(member));
  let highestId = source.reduce((highest, { id }) => (typeof id === 'number' ? Math.max(highest, id) : highest), 0);
  const left = new Set(groups);
  const pinned = names.map((name, label): Group => {
    let matches = [...left].filter(({ category }) => sameName(category.name, name));
    // A name that is pinned twice fills its places from the last, since Roboflow's unused category comes first.
    const placesLeft = names.slice(label + 1).filter((later) => later === name).length;
    if (placesLeft > 0) matches = matches.length > placesLeft ? matches.slice(0, 1) : [];
    for (const match of matches) left.delete(match);
    const category = (matches.find(isUsed) ?? matches[0])?.category ?? { id: ++highestId, name };
    return { category, members: matches.flatMap(({ members }) => members) };
  });
  const unpinned = [...left].filter(isUsed).map(({ category }) => category.name);
  if (unpinned.length === 0) return pinned;
  const spare = pinned.filter(({ members }) => members.length === 0).map(({ category }) => category.name);
  const slip = spare.find((name) => nearestName(name, unpinned));
  const hint = slip === undefined ? '' : `for ${show(slip)}, ${nearestName(slip, unpinned)}or else `;
  const reason = `\`pinCategories\` lacks ${showSome(unpinned)}, which have instances; ${hint}add them, or use \`selectCategories\``;
  throw new MasklineError('BAD_OPTION', reason, { stage: 'dataset', kind: 'usage', expected: names, actual: unpinned });
}

function warnOfRepeatedNames(groups: readonly Group[], used: ReadonlySet<Category>, findings: FindingLog): void {
  const describe = ({ category, members }: Group): string =>
    `${show(category.id)}${members.some((member) => used.has(member)) ? '' : ' (unused)'}`;
  const seen = new Map<string, Group>();
  for (const group of groups) {
    const name = toName(group.category.name);
    const first = seen.get(name);
    if (!first) seen.set(name, group);
    else {
      const message = `categories ${describe(first)} and ${describe(group)} are both named ${show(name)}`;
      findings.warn('REPEATED_CATEGORY_NAME', message);
    }
  }
}
