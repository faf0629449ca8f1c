// What all views share: their type, the check of their parts, and their fingerprint.
import { createHash } from 'node:crypto';
import type { Dataset, Finding } from '@maskline/core';
import { badOption } from '@maskline/core/plugin';
import { isObject } from '../options.js';
import type { OpenDataset } from '../store/dataset.js';
import { type Layout, readThrough, type SharedView } from './attach.js';
import { partTruth } from './truth.js';

/** A view has `summary`, and a `get` that never waits, where its parts do. */
export type DatasetView<Part extends Dataset> = [Part] extends [OpenDataset]
  ? OpenDataset
  : Dataset & { readonly findings: readonly Finding[] };

const ORIGIN = Symbol.for('maskline.origin');

interface Traceable extends Dataset {
  readonly [ORIGIN]?: (index: number) => string;
}

export const isView = (dataset: Dataset): boolean => ORIGIN in dataset;

/** Equal for two positions that show one image, through any views. A fingerprint alone does not cover pixels. */
export function originOf(dataset: Traceable, index: number): string {
  return dataset[ORIGIN]?.(index) ?? `${dataset.fingerprint} ${index} ${dataset.summary?.(index).file}`;
}

export function expectDataset(stage: string, name: string, value: unknown): void {
  const { length, get, categories, fingerprint } = isObject(value) ? value : ({} as Record<string, unknown>);
  const hasLength = Number.isSafeInteger(length) && (length as number) >= 0;
  if (hasLength && typeof get === 'function' && Array.isArray(categories) && typeof fingerprint === 'string') return;
  const expected = 'a dataset, with length, categories, fingerprint and get';
  if (value instanceof Promise) throw badOption(stage, name, `${expected} (await it first)`, 'a promise');
  throw badOption(stage, name, expected, typeof value === 'object' && value ? Object.keys(value) : value);
}

/** Checkpoints hold a view's fingerprint, so what is hashed here may never change. */
function fingerprintOf(parts: readonly Dataset[], layout: Layout): string {
  const head = JSON.stringify([layout.kind, parts.map(({ fingerprint }) => fingerprint)]);
  return createHash('sha256').update(head).update(decidingNumbers(layout).join()).digest('hex').slice(0, 32);
}

function decidingNumbers(layout: Layout): Float64Array | readonly number[] {
  if (layout.kind === 'tiles') return [layout.width, layout.height, layout.overlap, layout.keepEmpty, layout.pool ?? 0];
  return layout.kind === 'subset' ? layout.indices : layout.counts;
}

export function createView<Part extends Dataset>(
  parts: readonly Part[],
  layout: Layout,
  about: Pick<Dataset, 'categories' | 'keypointCount' | 'fieldNames' | 'findings'>,
): DatasetView<Part> {
  const { locate, ...source } = readThrough(parts, layout);
  const sharedParts = parts.flatMap(({ shared }) => shared ?? []);
  const data: SharedView = { parts: sharedParts, layout };
  const module = new URL('./attach.js', import.meta.url).href;
  const view: Traceable = {
    ...about,
    ...source,
    fingerprint: fingerprintOf(parts, layout),
    ...(source.summary && (layout.kind === 'tiles' || parts.some((part) => part.hasTiles)) && { hasTiles: true }),
    ...(sharedParts.length === parts.length && { shared: { module, data } }),
    truth(position) {
      const { part, index } = locate(position);
      return partTruth(parts[part], index, layout.kind === 'concat' ? layout.joining.labels[part] : undefined);
    },
    [ORIGIN](position) {
      const { part, index } = locate(position);
      return originOf(parts[part], index);
    },
  };
  return view as DatasetView<Part>;
}
