// The entry point of a worker thread.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { locateError, type Sample } from '@maskline/core';
import { createContext, deserializeError, serializeError } from '@maskline/core/engine';
import { ThreadMemory } from '../memory/thread-memory.js';
import { type Spare, transferablesOf } from '../memory/transport.js';
import { Activity } from '../slots/activity.js';
import { BatchMaker } from '../slots/batch-maker.js';
import { forConsumer } from '../slots/host.js';
import { buildPipeline } from '../slots/load-pipeline.js';
import type { SampleSource } from '../slots/locate.js';
import type { FromWorker, MakeRequest, SampleReply, ToWorker, WorkerSetup } from './messages.js';
import { winRace } from './messages.js';
import { remoteInfo } from './remote-info.js';

const port = parentPort as MessagePort;
const setup = workerData as WorkerSetup;
const awaitedReplies = new Map<number, (value: never) => void>();
const spares = new Map<number, Spare>();
const awaitedSpares = new Map<number, () => void>();
let requests = 0;

const send = (message: FromWorker, transfer?: (ArrayBuffer | MessagePort)[]): void =>
  port.postMessage(message, transfer);
const giveUp = (error: unknown): void => send({ type: 'failed', error: serializeError(error) });

function request<Reply>(message: (id: number) => FromWorker): Promise<Reply> {
  return new Promise((resolve) => {
    awaitedReplies.set(++requests, resolve);
    send(message(requests));
  });
}

async function getFromMainThread(index: number): Promise<Sample> {
  const reply = await request<SampleReply>((id) => ({ type: 'get', id, index }));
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

async function receiveSpare(job: number): Promise<Spare | undefined> {
  if (!spares.has(job)) await new Promise<void>((resolve) => awaitedSpares.set(job, resolve));
  const spare = spares.get(job);
  spares.delete(job);
  awaitedSpares.delete(job);
  return spare;
}

async function make(maker: BatchMaker, { id, plan, generation, credit, mayShare, race }: MakeRequest): Promise<void> {
  let taken = false;
  const takeSpare = (): Promise<Spare | undefined> | undefined => {
    taken = true;
    return winRace(race) ? undefined : receiveSpare(id);
  };
  const ask = (bytes: number): Promise<boolean> => request((asking) => ({ type: 'ask', id: asking, job: id, bytes }));
  const { error, ...outcome } = await maker.make(plan, generation, { credit, mayShare, ask, takeSpare });
  const unused = taken ? undefined : await takeSpare();
  const transfer = outcome.delivery?.parcel.transfer ?? transferablesOf(unused);
  send({ type: 'made', id, outcome, unused, error: error && serializeError(error) }, transfer);
}

async function serve(): Promise<void> {
  const attaching = openDataset(setup.dataset).catch((error: unknown) => {
    throw locateError(error, { stage: 'attachDataset' });
  });
  const info = remoteInfo(send);
  const loading = buildPipeline(setup.source, info).then(({ pipeline }) => forConsumer(pipeline, setup.consumer));
  const opening = ThreadMemory.open(setup.memory, () => request((id) => ({ type: 'recent', id })));
  const [dataset, pipeline, memory] = await Promise.all([attaching, loading, opening]);
  const activity = new Activity(setup.activity);
  activity.followCallbacks();
  const maker = new BatchMaker({ ...setup.rules, dataset, info, activity }, pipeline, memory);
  port.on('message', (message: ToWorker) => {
    if (message.type === 'make') {
      make(maker, message).catch(giveUp);
    } else if (message.type === 'spare') {
      spares.set(message.id, message.spare);
      awaitedSpares.get(message.id)?.();
    } else {
      awaitedReplies.get(message.id)?.(message.value as never);
      awaitedReplies.delete(message.id);
    }
  });
  send({ type: 'started' });
}

serve().catch(giveUp);
