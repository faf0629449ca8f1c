import type { Dataset } from '@maskline/core';
import { badOption, expectInteger } from '@maskline/core/plugin';
import { sharedDoubles } from '../store/columns.js';
import { createView, type DatasetView, expectDataset } from './view.js';

const STAGE = 'subset';

/** The images at these indices, in this order. An index may repeat. */
export function subset<Part extends Dataset>(dataset: Part, indices: Iterable<number>): DatasetView<Part> {
  expectDataset(STAGE, 'the dataset', dataset);
  const given: unknown = indices;
  const listed = typeof given === 'object' && given !== null && Symbol.iterator in given ? [...indices] : [];
  if (listed.length === 0) throw badOption(STAGE, 'indices', 'a list of at least one index', indices);
  listed.forEach((index, at) => expectInteger(STAGE, `indices[${at}]`, index, 0, dataset.length - 1));
  const kept = sharedDoubles(listed.length);
  kept.set(listed);
  const { categories, keypointCount, fieldNames, findings = [] } = dataset;
  return createView([dataset], { kind: 'subset', indices: kept }, { categories, keypointCount, fieldNames, findings });
}
