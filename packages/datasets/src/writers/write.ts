import { createTally, type Dataset, MasklineError, type Tally } from '@maskline/core';
import { badOption } from '@maskline/core/plugin';
import { unlessBad } from '../faults.js';
import { isObject } from '../options.js';
import { subset } from '../views/subset.js';
import { expectDataset } from '../views/view.js';
import { CocoWriter } from './coco/writer.js';
import { writeStaged } from './folder/staging.js';
import type { Part, Written } from './format.js';
import { originOf } from './open.js';
import { type Settings, STAGE, toSettings, type WriteOptions } from './options.js';
import { checkSplitNames, chooseParts } from './parts.js';
import { survey } from './survey.js';
import { type Job, makeViews } from './views.js';
import { YoloWriter } from './yolo/writer.js';

/** What was written. `droppedInstances` and `warnings` also count what the format could not hold. */
export interface WriteReport extends Tally {
  readonly images: number;
  readonly annotations: number;
  /** For YOLO. */
  readonly task?: WriteOptions['task'];
  /** Only if there are any. */
  readonly splits?: Readonly<Record<string, { readonly images: number; readonly annotations: number }>>;
}

/** Writes a dataset, or splits by their names, as COCO or YOLO. `out` gets the whole export or stays as it was. */
export async function writeDataset(
  source: Dataset | Readonly<Record<string, Dataset>>,
  options: WriteOptions,
): Promise<WriteReport> {
  const settings = toSettings(options);
  const sources = toSources(source, settings);
  const datasets = sources.map((each) => each.source);
  const tally = createTally();
  const surveyed = await survey(datasets, settings.signal);
  const hasSplits = settings.splits !== undefined || sources[0].name !== undefined;
  const writer =
    settings.to === 'yolo'
      ? new YoloWriter(datasets, surveyed, settings, tally)
      : new CocoWriter(hasSplits, surveyed, settings, tally);
  const destination = {
    ...settings,
    layout: writer.layout,
    sources: () => sourceFiles(datasets),
    knowsSources: datasets.every(originOf),
  };
  const written = await writeStaged(destination, (folder) =>
    writeParts(folder, sources, { ...settings, writer, tally }),
  );
  const total = (key: keyof Written): number => written.reduce((sum, [, counts]) => sum + counts[key], 0);
  return {
    images: total('images'),
    annotations: total('annotations'),
    ...('task' in writer && { task: writer.task }),
    ...(hasSplits && { splits: Object.fromEntries(written) }),
    ...tally,
  };
}

function toSources(source: unknown, settings: Settings): Part[] {
  const areSplits = isObject(source) && !('get' in source) && !(source instanceof Promise);
  const entries: [string | undefined, unknown][] = areSplits ? Object.entries(source) : [[undefined, source]];
  for (const [name, dataset] of entries) expectDataset(STAGE, name ?? 'the dataset', dataset);
  if (areSplits && settings.splits) throw badOption(STAGE, '`splits`', 'given with one dataset', settings.splits);
  const named = areSplits ? source : settings.splits;
  if (named) checkSplitNames(Object.keys(named), settings);
  return entries.map(([name, dataset]) => ({ name, source: dataset as Dataset }));
}

async function writeParts(folder: string, sources: readonly Part[], job: Job): Promise<[string, Written][]> {
  const { writer, tally, pipeline, onProgress } = job;
  const parts = await chooseParts(sources, job);
  const images = parts.reduce((sum, { source, indices }) => sum + (indices ?? source).length, 0);
  const total = images * (pipeline?.epochs ?? 1);
  let done = 0;
  onProgress?.(done, total);
  const written: [string, Written][] = [];
  for (const part of parts) {
    const { name = '', source, indices } = part;
    if (indices?.length === 0) throw nothingLeft(tally, name);
    const views = makeViews(indices ? subset(source, indices) : source, job, () => onProgress?.(++done, total));
    const counts = await writer.writePart(folder, part, views);
    if (counts.images === 0) throw nothingLeft(tally, name);
    written.push([name, counts]);
  }
  if (parts.length === 0) throw nothingLeft(tally);
  await writer.finish?.(folder, parts);
  return written;
}

function nothingLeft({ skippedSamples, warnings }: Tally, split?: string): MasklineError {
  const reasons = Object.entries(skippedSamples).map(([reason, times]) => `${reason} ${times}`);
  const faults = Object.entries(warnings).map(([code, { message }]) => `; ${code}: ${message}`);
  const reason = `every image${split ? ` of ${split}` : ''} was skipped (${reasons.join(', ')})${faults.join('')}`;
  return new MasklineError('NO_USABLE_SAMPLE', reason, { stage: STAGE });
}

async function* sourceFiles(datasets: readonly Dataset[]): AsyncGenerator<string> {
  for (const dataset of datasets) {
    yield* originOf(dataset)?.paths ?? [];
    for (let index = 0; index < dataset.length; index++) {
      const file = dataset.summary?.(index).file ?? (await unlessBad(() => dataset.get(index)))?.source.file;
      if (file !== undefined) yield file;
    }
  }
}
