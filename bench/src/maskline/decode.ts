// Decoding alone, on as many threads as the loader has workers: the ceiling for any pipeline.
import { once } from 'node:events';
import { join } from 'node:path';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import type { Picture } from '@maskline/core';
import { openCoco } from '@maskline/datasets';
import { decode } from '@maskline/pixels';
import { type Job, jobFromArguments } from '../job.js';
import { rateOf } from './timing.js';

const IN_FLIGHT = 2;

async function decodeRate({ data, seconds }: Job): Promise<number> {
  const dataset = await openCoco(join(data, 'coco/annotations/instances.json'));
  const pictures: Picture[] = [];
  for (let index = 0; index < dataset.length; index++) pictures.push(dataset.get(index).source.picture);
  return rateOf(async () => {
    // Copies, since a picture's decode is remembered.
    const queue = [...pictures];
    const lane = async (): Promise<void> => {
      for (let picture = queue.pop(); picture; picture = queue.pop()) await decode({ ...picture });
    };
    await Promise.all(Array.from({ length: IN_FLIGHT }, lane));
    return pictures.length;
  }, seconds);
}

if (isMainThread) {
  const job = jobFromArguments();
  const threads = Array.from({ length: job.workers }, () => new Worker(new URL(import.meta.url), { workerData: job }));
  const rates = await Promise.all(threads.map(async (thread) => (await once(thread, 'message'))[0] as number));
  console.log(rates.reduce((sum, rate) => sum + rate));
} else {
  parentPort?.postMessage(await decodeRate(workerData as Job));
}
