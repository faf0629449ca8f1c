import type { DatasetInfo } from './dataset-info.js';
import type { Dataset } from './dataset.js';
import { MasklineError } from './errors.js';
import type { Context } from './model.js';

type ClassCounts = ReturnType<DatasetInfo['classCounts']>;

/** Kept with the fingerprint, since a dataset of the user's own may change between runs. */
const described = new WeakMap<Dataset, { readonly fingerprint: string; readonly info: DatasetInfo }>();

const isDataset = (source: Context['partners']): source is Dataset =>
  Array.isArray((source as Partial<Dataset> | undefined)?.categories);

/** One object for each dataset, so that it is counted once. A source with no categories has none. */
export function infoOf(dataset: Context['partners']): DatasetInfo | undefined {
  if (!isDataset(dataset)) return undefined;
  const { fingerprint, categories } = dataset;
  const known = described.get(dataset);
  if (known && known.fingerprint === fingerprint) return known.info;
  let counts: ClassCounts | undefined;
  const info = { categories, classCounts: () => (counts ??= countClasses(dataset)) };
  described.set(dataset, { fingerprint, info });
  return info;
}

function countClasses(dataset: Dataset): ClassCounts {
  if (!dataset.summary) {
    throw new MasklineError('NO_SUMMARY', 'class counts need a dataset with summary(index); add it', { kind: 'usage' });
  }
  const instances = dataset.categories.map(() => 0);
  const images = [...instances];
  for (let index = 0; index < dataset.length; index++) {
    // A label with no category is that image's fault, and is reported when it is read.
    const labels = dataset.summary(index).labels.filter((label) => label in instances);
    for (const label of labels) instances[label]++;
    for (const label of new Set(labels)) images[label]++;
  }
  return Object.freeze({ instances: Object.freeze(instances), images: Object.freeze(images) });
}
