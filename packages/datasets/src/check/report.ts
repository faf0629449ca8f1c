import type { Category, Finding, Id } from '@maskline/core';
import type { DatasetFormat } from '../options.js';

export interface CheckReport {
  /** Absent if the dataset could not be read at all. */
  readonly format?: DatasetFormat;
  readonly images: number;
  /** All that the source holds, good or bad. */
  readonly annotations: number;
  /** The instances that are labelled as rotated boxes, if there are any. */
  readonly rotatedBoxes?: number;
  /** Errors first, then the most frequent. */
  readonly findings: readonly Finding[];
  /** By label: how many instances each class has, and on how many images. */
  readonly classes: readonly { id: Id; name: string; stuff?: boolean; instances: number; images: number }[];
  readonly instancesPerImage: { min: number; median: number; mean: number; max: number };
  readonly emptyImages: number;
  /** Only where several splits were checked: the report of each. The fields above are then for all of them. */
  readonly splits?: readonly (CheckReport & { readonly split: string })[];
}

/** The labels on each image of a split. */
export interface Labelled {
  readonly categories: readonly Category[];
  readonly labelsByImage: readonly (readonly number[])[];
}

/** A class of several splits is counted once, by its name. */
export function countInstances(
  splits: readonly Labelled[],
): Pick<CheckReport, 'classes' | 'instancesPerImage' | 'emptyImages'> {
  const classes: CheckReport['classes'][number][] = [];
  for (const { categories, labelsByImage } of splits) {
    const earlier = new Map(classes.map((each) => [each.name, each]));
    const own = categories.map(({ id, name, stuff }, label) => {
      const known = earlier.has(name) && classes[label]?.name === name ? classes[label] : earlier.get(name);
      return known ?? classes[classes.push({ id, name, ...(stuff && { stuff }), instances: 0, images: 0 }) - 1];
    });
    for (const labels of labelsByImage) {
      for (const label of labels) own[label].instances++;
      for (const label of new Set(labels)) own[label].images++;
    }
  }
  const counts = Int32Array.from(
    splits.flatMap(({ labelsByImage }) => labelsByImage.map(({ length }) => length)),
  ).sort();
  const { length } = counts;
  const total = counts.reduce((sum, count) => sum + count, 0);
  const median = (counts[(length - 1) >> 1] + counts[length >> 1]) / 2;
  const spread = { min: counts[0], median, mean: total / length, max: counts[length - 1] };
  return {
    classes,
    instancesPerImage: length > 0 ? spread : { min: 0, median: 0, mean: 0, max: 0 },
    emptyImages: counts.filter((count) => count === 0).length,
  };
}
