import { type Dataset, MasklineError } from '@maskline/core';
import { concatDatasets, randomSplit, subset, tiled, type TiledOptions } from '@maskline/datasets';
import { openRecords } from '@maskline/datasets/engine';

/** Opens a path with its options, or the demo if there is no path. */
export type OpenPath = (path: string | undefined, options: object) => Promise<Dataset>;

interface Source {
  readonly kind: 'file' | 'records';
  readonly path?: string;
  readonly options: object;
  /** What it had when Python first opened it. */
  readonly fingerprint?: string;
}

export type View =
  | { readonly kind: 'subset'; readonly indices: readonly number[] }
  | { readonly kind: 'split'; readonly shares: readonly number[]; readonly seed: number; readonly part: number }
  | { readonly kind: 'tiled'; readonly options: TiledOptions }
  | { readonly kind: 'concat'; readonly weights?: readonly number[] };

/** How to make a dataset, but for the parts of a view. */
export type Step = Source | View;

/** A `maskline.Dataset`, as JSON with absolute paths. */
export type Description = Step & { readonly parts?: readonly Description[] };

export const isDescription = (value: unknown): value is Description => typeof value === 'object' && value !== null;

export async function takeStep(step: Step, parts: readonly Dataset[], openPath: OpenPath): Promise<Dataset> {
  if (step.kind === 'subset') return subset(parts[0], step.indices);
  if (step.kind === 'split') return randomSplit(parts[0], step.shares, { seed: step.seed })[step.part];
  if (step.kind === 'tiled') return tiled(parts[0], step.options);
  if (step.kind === 'concat') return concatDatasets(parts, { weights: step.weights });
  const { path, options, fingerprint } = step;
  const dataset = step.kind === 'records' ? await openRecords(path!, options) : await openPath(path, options);
  if (fingerprint === undefined || fingerprint === dataset.fingerprint) return dataset;
  // Its length and its splits are known by position, so they would now mean other images.
  const reason = 'the annotations or the images have changed since the Dataset was made; make it anew';
  throw new MasklineError('DATASET_CHANGED', reason, { file: path, kind: 'usage' });
}

/** A source that several parts share is opened once. */
export function openDescribed(description: Description, openPath: OpenPath): Promise<Dataset> {
  const sources = new Map<string, Dataset>();
  async function open({ parts = [], ...step }: Description): Promise<Dataset> {
    const opened: Dataset[] = [];
    for (const part of parts) opened.push(await open(part));
    if (parts.length > 0) return takeStep(step, opened, openPath);
    const key = JSON.stringify(step);
    const source = sources.get(key) ?? (await takeStep(step, [], openPath));
    sources.set(key, source);
    return source;
  }
  return open(description);
}

/** What Python knows of a dataset once it is open. */
export function aboutDataset({ length, fingerprint, findings = [], categories }: Dataset): object {
  // Python's code for LVIS looks for the counts where the file has them.
  return {
    length,
    fingerprint,
    findings,
    categories: categories.map(({ counts, ...rest }) => ({ ...rest, ...counts })),
  };
}
