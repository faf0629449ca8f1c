import { type Category, type Dataset, type Id, MasklineError } from '@maskline/core';
import { type FindingLog, show } from '../findings.js';
import { toName } from '../names.js';

/** The categories of all parts, one for each name in the order of first appearance, and each part's labels there. */
export function joinCategories(
  parts: readonly Dataset[],
  findings: FindingLog,
): { categories: Category[]; labels: number[][] } {
  const categories: Category[] = [];
  const labelOf = new Map<string, number>();
  const spellings = new Map<string, string>();
  const takenIds = new Set<string>();
  let highestId = parts
    .flatMap((part) => part.categories)
    .reduce((highest, { id }) => (typeof id === 'number' ? Math.max(highest, id) : highest), 0);

  function add(category: Category, name: string): number {
    const similar = spellings.get(name.toLowerCase());
    if (similar === undefined) spellings.set(name.toLowerCase(), name);
    else findings.warn('SIMILAR_CATEGORY_NAMES', `${show(similar)} and ${show(name)} stay two categories`);
    const id: Id = takenIds.has(String(category.id)) ? ++highestId : category.id;
    takenIds.add(String(id));
    labelOf.set(name, categories.length);
    return categories.push({ ...category, id }) - 1;
  }

  const labels = parts.map((part, position) =>
    part.categories.map((own) => {
      const name = toName(own.name);
      const label = labelOf.get(name) ?? add(own, name);
      const joined = categories[label];
      expectSameKeypoints(joined, own, position);
      categories[label] = { ...own, ...joined };
      if (joined.id !== own.id) {
        const message = `${show(name)} has the id ${show(own.id)} in part ${position}, and ${show(joined.id)} when joined`;
        findings.warn('CATEGORY_ID_CHANGED', message);
      }
      return label;
    }),
  );
  return { categories, labels };
}

/** One label with two meanings for a point would train on wrong labels. */
function expectSameKeypoints(
  { name, keypoints: expected }: Category,
  { keypoints: actual }: Category,
  part: number,
): void {
  const spelling = (names: readonly string[]): string => JSON.stringify(names.map(toName)).toLowerCase();
  if (!expected?.length || !actual?.length || spelling(expected) === spelling(actual)) return;
  const reason = `${show(name)} has the keypoints ${show(expected)}, but ${show(actual)} in part ${part}; give them the same names and order, or rename one category with \`mergeCategories\``;
  throw new MasklineError('KEYPOINTS_DISAGREE', reason, { stage: 'concatDatasets', kind: 'usage', expected, actual });
}
