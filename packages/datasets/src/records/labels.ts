import { type Category, type Id, MasklineError } from '@maskline/core';
import { badOption } from '@maskline/core/plugin';
import { addCocoCategory } from '../coco/entries.js';
import { show, showSome } from '../findings.js';
import { MAX_UNNAMED_LABEL } from '../from-images.js';
import { nearestName, toName } from '../names.js';
import { isObject } from '../options.js';
import type { Draft } from '../store/draft.js';
import { isMissing } from './cells.js';

/** Takes each label, a category's name or id, and gives the draft its categories. */
export interface LabelReader {
  /** What the draft knows the category by. */
  read(label: unknown): Id;
  finish(): void;
}

function badLabel(label: unknown, expected: string): MasklineError {
  return new MasklineError('BAD_LABEL', `a label must be ${expected}, but is ${show(label)}`, { actual: label });
}

const isName = (label: unknown): label is string => typeof label === 'string' && toName(label) !== '';

export function listedLabels(stage: string, draft: Draft, given: unknown): LabelReader {
  if (!Array.isArray(given) || !given.every((entry) => isName(isObject(entry) ? entry.name : entry))) {
    throw badOption(stage, 'categories', 'a list of names, or of objects with a name', given);
  }
  const byId = new Map<unknown, Category>();
  given.forEach((entry: unknown, id) =>
    addCocoCategory(draft, isObject(entry) ? { id, ...entry } : { id, name: entry }, byId),
  );
  const { categories } = draft;
  const byName = new Map(categories.map((category) => [toName(category.name), category]));
  const names = categories.map(({ name }) => name);
  const repeated = categories.find((category) => byName.get(toName(category.name)) !== category);
  return {
    read(label) {
      if (isMissing(label) && categories.length === 1) return categories[0].id;
      if (!isName(label) && !Number.isInteger(label)) throw badLabel(label, 'a name or an integer');
      if (isName(label) && repeated) throw badLabel(label, `an id, since two categories are ${show(repeated.name)}`);
      const category = isName(label) ? byName.get(toName(label)) : byId.get(label);
      if (category) return category.id;
      const known = isName(label)
        ? `${nearestName(label, names)}the names are ${showSome(names.map(show))}`
        : `the ids are ${showSome([...byId.keys()].map(show))}`;
      throw new MasklineError('UNKNOWN_CATEGORY', `label ${show(label)} has no category; ${known}`, { actual: label });
    },
    finish: () => undefined,
  };
}

/** Names are sorted and numbered from 0. Integers run from 0 to the highest, and are named by their numbers. */
export function foundLabels(draft: Draft): LabelReader {
  const names = new Set<string>();
  let count = 0;
  return {
    read(label) {
      if (isName(label) && count === 0) {
        names.add(toName(label));
        return toName(label);
      }
      if (names.size > 0) throw badLabel(label, 'a name, as those before it are');
      if (typeof label !== 'number' || !Number.isInteger(label) || label < 0 || label >= MAX_UNNAMED_LABEL) {
        throw badLabel(label, `${count === 0 ? 'a name or ' : ''}an integer from 0 to ${MAX_UNNAMED_LABEL - 1}`);
      }
      count = Math.max(count, label + 1);
      return label;
    },
    finish() {
      const all = count > 0 ? Array.from({ length: count }, (_, id) => String(id)) : [...names].sort();
      draft.categories = all.map((name, id) => ({ id, name }));
      const ids = new Map<unknown, number>(all.map((name, id) => [name, id]));
      if (count === 0) draft.categoryReferences.rename((name) => ids.get(name));
    },
  };
}
