// Opens a file in a process of its own, and prints the time and memory as JSON. With a count, it then adds workers.
import { once } from 'node:events';
import { dirname } from 'node:path';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import type { OpenDataset } from '@maskline/datasets';

/** What each reader prints. */
export interface Opening {
  readonly seconds: number;
  readonly peakBytes: number;
  readonly annotations: number;
}

export interface MasklineOpening extends Opening {
  readonly getMicroseconds: number;
  readonly indexBytes: number;
  readonly workerBytes: readonly number[];
}

type Shared = NonNullable<OpenDataset['shared']>;

function countInstances(dataset: OpenDataset): number {
  let instances = 0;
  for (let index = 0; index < dataset.length; index++) instances += dataset.get(index).instances.length;
  return instances;
}

/** The process's growth from one more worker, once that worker has built every sample. */
async function addWorker(shared: Shared, expected: number): Promise<number> {
  const before = process.memoryUsage.rss();
  const worker = new Worker(new URL(import.meta.url), { workerData: shared });
  const [instances] = await once(worker, 'message');
  if (instances !== expected) throw new Error(`a worker read ${instances} instances of ${expected}`);
  worker.unref();
  return process.memoryUsage.rss() - before;
}

if (isMainThread) {
  const { openCoco } = await import('@maskline/datasets');
  const [file, workers = 0] = process.argv.slice(2);
  const start = performance.now();
  const dataset = await openCoco(file, { images: dirname(file) });
  const opened = performance.now();
  const peakBytes = 1024 * process.resourceUsage().maxRSS;
  const annotations = countInstances(dataset);
  const getMicroseconds = (1000 * (performance.now() - opened)) / dataset.length;
  const { shared } = dataset;
  if (!shared) throw new Error('the dataset has no shared index');
  const parts = Object.values(shared.data as Record<string, { byteLength?: number } | undefined>).flat();
  const indexBytes = parts.reduce((sum, part) => sum + (part?.byteLength ?? 0), 0);
  const workerBytes = [];
  while (workerBytes.length < Number(workers)) workerBytes.push(await addWorker(shared, annotations));
  const seconds = (opened - start) / 1000;
  const opening: MasklineOpening = { seconds, peakBytes, annotations, getMicroseconds, indexBytes, workerBytes };
  console.log(JSON.stringify(opening));
} else {
  const { module, data } = workerData as Shared;
  const { attachDataset } = (await import(module)) as { attachDataset: (data: unknown) => OpenDataset };
  const dataset = attachDataset(data);
  // The listener keeps the worker and its dataset alive while later ones are measured.
  parentPort?.on('message', () => dataset.length);
  parentPort?.postMessage(countInstances(dataset));
}
