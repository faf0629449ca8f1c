import { badOption, expectBetween, expectInteger, expectNoOtherOptions, expectOneOf } from '@maskline/core';
import { type Dataset, MasklineError, type Pipeline, type PipelineData, type PipelineDefinition } from '@maskline/core';
import { defaultBudget, defaultWorkers } from './memory/budget.js';
import { type MachineShare, machineShare } from './memory/machine.js';
import type { SharedFile } from './memory/segments.js';
import { type Checkpoint, toCheckpoint } from './order/checkpoint.js';
import { isData, pinObject } from './slots/data-pipeline.js';
import type { Host } from './slots/host.js';
import { isModule, type PipelineSource } from './slots/load-pipeline.js';

export type JsonObject = Readonly<Record<string, unknown>>;

/** Name the types of `options` and `collate` to have them checked. */
export interface LoaderOptions<Options extends object = JsonObject, Collate extends object = JsonObject> {
  readonly dataset: Dataset;
  /**
   * A pipeline as data, or the URL or path of its .json file, or of a module whose default export is a pipeline.
   * With `workers: 0`, also what such a module exports.
   */
  readonly pipeline: string | URL | PipelineDefinition<never> | Pipeline | PipelineData;
  /** The pipeline's options, as JSON. */
  readonly options?: Options;
  /** Replaces some of the collator's options, as JSON. */
  readonly collate?: Collate;
  /** Slots in a batch, on this rank. */
  readonly batchSize: number;
  /** Threads. 0 works on the calling thread. Default: as cores and budget allow, or 0 for an inline pipeline. */
  readonly workers?: number;
  /** Default 0. */
  readonly seed?: number;
  /** The epoch to stop before. May be `Infinity`. Default 1. */
  readonly epochs?: number;
  /** Default true, except in evaluation. */
  readonly shuffle?: boolean;
  /** Each image once across all ranks, in dataset order, through the pipeline's evaluation form. Default false. */
  readonly evaluation?: boolean;
  /** Default 0. */
  readonly rank?: number;
  /** Default 1. */
  readonly worldSize?: number;
  /** Repeats images of classes that are in less than this share of all images. LVIS uses 0.001. Default 0. */
  readonly repeatThreshold?: number;
  /** What bad data does. Default `fail`. */
  readonly onError?: 'fail' | 'skip';
  /** The share of the dataset's files that may be skipped, rounded up. Default 0.05. */
  readonly errorBudget?: number;
  /** Batches made ahead of the consumer. Default: workers + 1, and twice the workers + 1 when the consumer waits. */
  readonly prefetch?: number;
  /**
   * Bytes for prefetched batches, decoded pictures and the cache. A batch that cannot fit is refused.
   * Default: a quarter of this rank's share of memory, at most 4 GiB; that only slows the loader, and refuses nothing.
   */
  readonly memoryBudget?: number;
  /**
   * Puts large tensors in SharedArrayBuffers, which spares V8 a full garbage collection for each large batch.
   * They cannot be detached: a view that is kept after `release()` will show later batches. Default false.
   */
  readonly sharedBuffers?: boolean;
  /**
   * With `sharedBuffers`, your promise not to write to a batch's masks, so that reuse clears only what was painted.
   * Spot checks refuse a broken promise, but can miss a rare edit. Default false.
   */
  readonly readOnlyMasks?: boolean;
  /** The milliseconds that a read waits for its batch. May be `Infinity`. Default 120,000. */
  readonly timeout?: number;
  /** Closes the loader. Reads then reject with the signal's reason. */
  readonly signal?: AbortSignal;
  readonly resume?: Checkpoint;
  /** Accepts checkpoints of a run with other settings. Default false. */
  readonly allowMismatch?: boolean;
  /** For a program that carries batches elsewhere. */
  readonly host?: Host;
}

/** What another process asks for. It changes how batches travel, and is no part of a checkpoint. */
export interface Consumer {
  /** Large tensors are rendered into this. */
  readonly file?: SharedFile;
  /** Asks for `CompactBatch`es, where the collator offers them. */
  readonly compact?: boolean;
  /** The cores that it sized the file for, before any quota and before they are divided among ranks. */
  readonly cores?: number;
}

type WithoutDefault = 'prefetch' | 'memoryBudget' | 'signal' | 'resume' | 'host';

export interface Settings
  extends Required<Omit<LoaderOptions, WithoutDefault | 'pipeline'>>, Pick<LoaderOptions, WithoutDefault>, Consumer {
  readonly pipeline: PipelineSource['pipeline'];
  readonly machine: MachineShare;
}

const MAX_BATCH_SIZE = 65_536;
const MAX_WORKERS = 256;
const MAX_PREFETCH = 1024;

/** Fills in the defaults, and refuses what is wrong. */
export function toSettings(given: LoaderOptions, consumer: Consumer = {}): Settings {
  const {
    dataset,
    pipeline,
    options = {},
    collate = {},
    batchSize,
    workers: givenWorkers,
    seed = 0,
    epochs = 1,
    evaluation = false,
    shuffle = !evaluation,
    rank = 0,
    worldSize = 1,
    repeatThreshold = 0,
    onError = 'fail',
    errorBudget = 0.05,
    prefetch,
    memoryBudget,
    sharedBuffers = false,
    readOnlyMasks = false,
    timeout = 120_000,
    signal,
    resume,
    allowMismatch = false,
    host,
    ...unknown
  } = given;
  expectNoOtherOptions('loader', unknown);
  checkDataset(dataset);
  expectInteger('loader', 'batchSize', batchSize, 1, MAX_BATCH_SIZE);
  expectInteger('loader', 'seed', seed, 0);
  if (epochs !== Infinity) expectInteger('loader', 'epochs', epochs, 1);
  expectInteger('loader', 'worldSize', worldSize, 1);
  expectInteger('loader', 'rank', rank, 0, worldSize - 1);
  if (memoryBudget !== undefined) expectBetween('loader', 'memoryBudget', memoryBudget, 1, Infinity);
  const machine = machineShare(worldSize, consumer.cores);
  const affordable = Math.min(defaultWorkers(machine, memoryBudget ?? defaultBudget(machine)), MAX_WORKERS);
  const crossesThreads = isModule(pipeline) || isData(pipeline);
  const workers = givenWorkers !== undefined ? givenWorkers : crossesThreads ? affordable : 0;
  expectInteger('loader', 'workers', workers, 0, MAX_WORKERS);
  expectBetween('loader', 'repeatThreshold', repeatThreshold, 0, 1);
  expectOneOf('loader', 'onError', onError, ['fail', 'skip']);
  expectBetween('loader', 'errorBudget', errorBudget, 0, 1);
  if (prefetch !== undefined) expectInteger('loader', 'prefetch', prefetch, 0, MAX_PREFETCH);
  if (timeout !== Infinity) expectBetween('loader', 'timeout', timeout, 1, Infinity);
  for (const [name, flag] of Object.entries({ evaluation, shuffle, allowMismatch, sharedBuffers, readOnlyMasks })) {
    expectOneOf('loader', name, flag, [true, false]);
  }
  if (signal !== undefined && typeof signal?.addEventListener !== 'function') {
    throw badOption('loader', 'signal', 'an AbortSignal', signal);
  }
  if (host !== undefined && typeof host?.module !== 'string') {
    throw badOption('loader', 'host', '{ module }, with the URL or path of a module as a string', host);
  }
  if (readOnlyMasks && !sharedBuffers) throw badOption('loader', 'readOnlyMasks', 'false without sharedBuffers', true);
  if (evaluation && shuffle) throw badOption('loader', 'shuffle', 'false in evaluation', shuffle);
  if (evaluation && repeatThreshold > 0) {
    throw badOption('loader', 'repeatThreshold', '0 in evaluation', repeatThreshold);
  }
  if (workers > 0 && !crossesThreads) {
    const expected = 'the URL or path of a module, since functions cannot cross threads (or set workers: 0)';
    throw badOption('loader', 'pipeline', expected, typeof pipeline === 'object' ? 'an inline pipeline' : pipeline);
  }
  return {
    pipeline: isData(pipeline) ? pinObject(pipeline) : pipeline,
    ...{ dataset, options: copyOf('options', options), collate: copyOf('collate', collate) },
    ...{ batchSize, seed, epochs, evaluation, shuffle, rank, worldSize, repeatThreshold },
    ...{ workers, onError, errorBudget, prefetch, sharedBuffers, readOnlyMasks, timeout, signal, allowMismatch, host },
    ...{ ...consumer, machine, memoryBudget: memoryBudget && Math.floor(memoryBudget) },
    resume: resume === undefined ? undefined : toCheckpoint(resume),
  };
}

function checkDataset(dataset: Dataset): void {
  if (typeof dataset?.get !== 'function') {
    throw badOption('loader', 'dataset', 'an opened dataset (is an await missing?)', typeof dataset);
  }
  if (dataset.length === 0) throw new MasklineError('EMPTY_DATASET', 'the dataset has no images', { stage: 'loader' });
  expectInteger('loader', 'dataset.length', dataset.length, 1, 2 ** 31 - 2);
}

/** A copy, so that a later edit by the caller cannot make threads disagree. */
function copyOf(option: string, value: JsonObject): JsonObject {
  try {
    if (typeof value === 'object' && value !== null && !Array.isArray(value)) return structuredClone(value);
  } catch {
    throw badOption('loader', option, 'JSON, with functions left to the pipeline itself', Object.keys(value));
  }
  throw badOption('loader', option, 'a JSON object', value);
}
