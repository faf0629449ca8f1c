// Decoding alone, on as many threads as the loader has workers: the ceiling for any pipeline.
import { once } from 'node:events';
import { join } from 'node:path';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { openCoco } from '@maskline/datasets';
import { decodeSample } from '@maskline/pixels';
import { type Job, jobFromArguments } from '../job.js';
import { serveRates } from './timing.js';

const IN_FLIGHT = 8;

async function decodeOnRequest({ data }: Job): Promise<void> {
  const dataset = await openCoco(join(data, 'coco/annotations/instances.json'), { ignoreMasks: true });
  async function decodeAll(): Promise<void> {
    let next = 0;
    const lane = async (): Promise<void> => {
      // As the collator does it, so that memory is reused.
      while (next < dataset.length) (await decodeSample(dataset.get(next++)))();
    };
    await Promise.all(Array.from({ length: IN_FLIGHT }, lane));
    parentPort?.postMessage(dataset.length);
  }
  parentPort?.on('message', () => void decodeAll());
}

async function decodeOn(thread: Worker): Promise<number> {
  thread.postMessage('decode');
  return (await once(thread, 'message'))[0] as number;
}

if (isMainThread) {
  const job = jobFromArguments();
  const threads = Array.from({ length: job.workers }, () => new Worker(new URL(import.meta.url), { workerData: job }));
  const step = async (): Promise<number> => (await Promise.all(threads.map(decodeOn))).reduce((a, b) => a + b);
  await serveRates(step, { seconds: job.seconds, warmUp: 4 });
  await Promise.all(threads.map((thread) => thread.terminate()));
} else {
  await decodeOnRequest(workerData as Job);
}
