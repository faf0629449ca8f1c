// The entry point of a worker thread.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { createBufferPool, createContext, deserializeError, locateError } from '@maskline/core';
import { serializeError, tensorsOf } from '@maskline/core';
import type { Allocate, Sample } from '@maskline/core';
import { Activity } from '../slots/activity.js';
import { BatchMaker } from '../slots/batch-maker.js';
import { withHost } from '../slots/host.js';
import { loadPipeline } from '../slots/load-pipeline.js';
import { type FromWorker, isTransferable, type SampleReply, type ToWorker, type WorkerSetup } from './messages.js';
import type { SampleSource } from '../slots/slot.js';
import { clearAll, clearDirt, forgetDirt, listDirt, noteDirt } from '../memory/zeroing.js';

const port = parentPort as MessagePort;
const setup = workerData as WorkerSetup;
const pool = createBufferPool(clearAll);
const awaitedSamples = new Map<number, (reply: SampleReply) => void>();
let requests = 0;

const send = (message: FromWorker, transfer?: ArrayBuffer[]): void => port.postMessage(message, transfer);
const giveUp = (error: unknown): void => send({ type: 'failed', error: serializeError(error) });

async function getFromMainThread(index: number): Promise<Sample> {
  const reply = await new Promise<SampleReply>((resolve) => {
    awaitedSamples.set(++requests, resolve);
    send({ type: 'get', id: requests, index });
  });
  if ('error' in reply) throw deserializeError(reply.error);
  return { ...reply.sample, context: createContext() };
}

async function openDataset({ length, shared }: WorkerSetup['dataset']): Promise<SampleSource> {
  if (!shared) return { length, get: getFromMainThread };
  const module = (await import(shared.module)) as {
    attachDataset(data: unknown): SampleSource | Promise<SampleSource>;
  };
  return module.attachDataset(shared.data);
}

/** Adds each buffer that it gives out to `allocated`. */
function allocator(shared: boolean, allocated: Set<ArrayBufferLike>): Allocate {
  const take = (name: string, byteLength: number, zeroed: boolean): Uint8Array => {
    const bytes = pool.allocate(name, byteLength, zeroed, shared);
    allocated.add(bytes.buffer);
    return bytes;
  };
  const allocate: Allocate = (...request) => {
    const bytes = take(...request);
    forgetDirt(bytes.buffer);
    return bytes;
  };
  const sparse: Allocate['sparse'] = (name, byteLength, written) => {
    const bytes = take(name, byteLength, false);
    clearDirt(name, bytes, written);
    return bytes;
  };
  return setup.readOnlyMasks && shared ? Object.assign(allocate, { sparse }) : allocate;
}

async function make(
  maker: BatchMaker,
  { id, plan, generation, shared }: Extract<ToWorker, { type: 'make' }>,
): Promise<void> {
  const allocated = new Set<ArrayBufferLike>();
  const { error, ...outcome } = await maker.make(plan, generation, allocator(shared, allocated));
  // Other memory is copied: a hook may keep a tensor, such as its anchors, for the next batch.
  const used = new Set(Object.values(outcome.data ? tensorsOf(outcome.data) : {}).map(({ data }) => data.buffer));
  const transfer = [...used].filter((buffer) => allocated.has(buffer)).filter(isTransferable);
  send({ type: 'made', id, outcome, dirt: listDirt(used), error: error && serializeError(error) }, transfer);
}

async function serve(): Promise<void> {
  const attaching = openDataset(setup.dataset).catch((error: unknown) => {
    throw locateError(error, { stage: 'attachDataset' });
  });
  const loading = loadPipeline(setup.source).then((loaded) => withHost(loaded, setup.host));
  const [dataset, pipeline] = await Promise.all([attaching, loading]);
  const activity = new Activity(setup.activity);
  activity.followCallbacks();
  const maker = new BatchMaker({ ...setup.rules, dataset, pipeline, activity });
  port.on('message', (message: ToWorker) => {
    if (message.type === 'make') {
      make(maker, message).catch(giveUp);
    } else if (message.type === 'buffers') {
      noteDirt(message.dirt);
      pool.recycle(message.buffers);
    } else {
      awaitedSamples.get(message.id)?.(message.reply);
      awaitedSamples.delete(message.id);
    }
  });
  send({ type: 'started' });
}

serve().catch(giveUp);
