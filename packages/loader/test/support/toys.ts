import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { createLoader, type LoadedBatch, type Loader, type LoaderOptions } from '@maskline/loader';
import { attachDataset } from './toy-dataset.js';

export const pipeline = new URL('./toy-pipeline.js', import.meta.url);
export const toyDataset = (length: number, more = {}) => attachDataset({ length, ...more });
export const range = (length: number) => Array.from({ length }, (_, i) => i);
export const sorted = (ids) => [...ids].sort((a, b) => a - b);

export const toyLoader = (options: Partial<LoaderOptions> = {}) =>
  createLoader({ dataset: toyDataset(20), pipeline, batchSize: 4, workers: 0, ...options });

/** All of a toy batch that must be repeatable. */
export const contentOf = ({ step, epoch, imageIds, slots, extra }: LoadedBatch) => ({
  step,
  epoch,
  ids: imageIds as number[],
  slots: [...slots.data],
  draws: [...extra.draws.data],
  constant: [...extra.constant.data],
});

export async function readAll(loader: Loader) {
  const batches = [];
  for await (const batch of loader) batches.push(contentOf(batch));
  return batches;
}

export async function readSome(loader: Loader, count: number) {
  const batches = [];
  while (batches.length < count) batches.push(contentOf((await loader.read())!));
  return batches;
}

export const idsOf = async (options: Partial<LoaderOptions>) =>
  (await readAll(toyLoader(options))).map(({ ids }) => ids);

/** Runs a script that has `toyLoader` and `toyDataset` in a process of its own, which must exit by itself with 0. */
export async function runScript(body: string, flags = ['--input-type=module']) {
  const script = `(async () => {
    const { createLoader } = await import('@maskline/loader');
    const { attachDataset } = await import(${JSON.stringify(new URL('./toy-dataset.js', import.meta.url))});
    const toyDataset = (length) => attachDataset({ length });
    const pipeline = ${JSON.stringify(pipeline)};
    const toyLoader = (options) => createLoader({ dataset: toyDataset(20), pipeline, batchSize: 4, workers: 1, ...options });
    ${body}
  })()`;
  const options = { cwd: import.meta.dirname, timeout: 100_000 };
  return (await promisify(execFile)(process.execPath, [...flags, '-e', script], options)).stdout.trim();
}
