// Opens a file in a process of its own, and prints the time and memory as JSON. With a count, it then adds workers.
import { once } from 'node:events';
import { dirname } from 'node:path';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';

function countInstances(dataset) {
  let instances = 0;
  for (let index = 0; index < dataset.length; index++) instances += dataset.get(index).instances.length;
  return instances;
}

/** The process's growth from one more worker, once that worker has built every sample. */
async function addWorker(shared, expected) {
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
  const parts = Object.values(dataset.shared.data).flat();
  const indexBytes = parts.reduce((sum, part) => sum + (part?.byteLength ?? 0), 0);
  const workerBytes = [];
  while (workerBytes.length < Number(workers)) workerBytes.push(await addWorker(dataset.shared, annotations));
  const seconds = (opened - start) / 1000;
  console.log(JSON.stringify({ seconds, peakBytes, annotations, getMicroseconds, indexBytes, workerBytes }));
} else {
  const { attachDataset } = await import(workerData.module);
  const dataset = attachDataset(workerData.data);
  // The listener keeps the worker and its dataset alive while later ones are measured.
  parentPort.on('message', () => dataset.length);
  parentPort.postMessage(countInstances(dataset));
}
