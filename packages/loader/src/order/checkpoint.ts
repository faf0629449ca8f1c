import { mkdir, readFile, realpath } from 'node:fs/promises';
import { dirname } from 'node:path';
import { MasklineError } from '@maskline/core';
import { writeWhole } from '../write-file.js';

/** All that decides which batch a position stands for. */
export interface Fingerprint {
  readonly dataset: string;
  /** `name@version`, or else the SHA-256 of the module's text, or `inline`. */
  readonly pipeline: string;
  readonly options: Readonly<Record<string, unknown>>;
  readonly collate: Readonly<Record<string, unknown>>;
  readonly batchSize: number;
  readonly worldSize: number;
  readonly seed: number;
  readonly shuffle: boolean;
  readonly evaluation: boolean;
  readonly repeatThreshold: number;
}

/** Where a run stands, as JSON. It counts batches handed to the caller, and is the same on every rank. */
export interface Checkpoint {
  readonly format: 'maskline-checkpoint';
  readonly version: 1;
  readonly epoch: number;
  /** The steps of that epoch that are done. */
  readonly batch: number;
  /** The files skipped so far. Empty in a run of several ranks, since each rank meets different ones. */
  readonly badFiles: readonly string[];
  readonly fingerprint: Fingerprint;
}

const isCount = (value: unknown, least: number): boolean => Number.isSafeInteger(value) && (value as number) >= least;

/** Checks a value that claims to be a checkpoint. */
export function toCheckpoint(value: unknown, file?: string): Checkpoint {
  const { format, version, epoch, batch, badFiles, fingerprint } = (value ?? {}) as Partial<Checkpoint>;
  if (format !== 'maskline-checkpoint') throw badCheckpoint('this is not a Maskline checkpoint', file);
  if (version !== 1) {
    const reason = `the checkpoint has version ${String(version)}, but this release reads version 1; update Maskline`;
    const details = { stage: 'checkpoint', file, expected: 1, actual: version };
    throw new MasklineError('CHECKPOINT_VERSION', reason, { ...details, kind: 'usage' });
  }
  const sound = {
    epoch: isCount(epoch, 0),
    batch: isCount(batch, 0),
    badFiles: Array.isArray(badFiles) && badFiles.every((name) => typeof name === 'string'),
    fingerprint: isCount(fingerprint?.batchSize, 1) && isCount(fingerprint?.worldSize, 1),
  };
  const damaged = Object.entries(sound).flatMap(([field, isSound]) => (isSound ? [] : [field]));
  if (damaged.length > 0) throw badCheckpoint(`the checkpoint has no valid ${damaged.join(', ')}`, file);
  return value as Checkpoint;
}

function badCheckpoint(problem: string, file?: string, cause?: unknown): MasklineError {
  const reason = `${problem}; give another, or none to start afresh`;
  return new MasklineError('BAD_CHECKPOINT', reason, { stage: 'checkpoint', file, kind: 'usage', cause });
}

function unreachable(verb: string, file: string, cause: unknown): MasklineError {
  const reason = `cannot ${verb} the checkpoint: ${(cause as Error).message}`;
  return new MasklineError('CHECKPOINT_IO', reason, { stage: 'checkpoint', file, kind: 'run', cause });
}

/** Saves take turns, so that one that was not awaited cannot replace a later one. */
let lastSave: Promise<unknown> = Promise.resolve();

/** Writes atomically: after a crash the file holds the old checkpoint or the new one. Makes missing folders. */
export async function saveCheckpoint(file: string, checkpoint: Checkpoint): Promise<void> {
  const text = `${JSON.stringify(toCheckpoint(checkpoint), undefined, 2)}\n`;
  const saved = lastSave.then(async () => {
    await mkdir(dirname(file), { recursive: true });
    // A link stays a link.
    await writeWhole(await realpath(file).catch(() => file), text);
  });
  lastSave = saved.catch(() => undefined);
  await saved.catch((error: Error) => {
    throw unreachable('write', file, error.cause ?? error);
  });
}

/** Gives `undefined` if there is no such file, so that the result can go straight into `resume`. */
export async function readCheckpoint(file: string): Promise<Checkpoint | undefined> {
  let value: unknown;
  try {
    value = JSON.parse(new TextDecoder().decode(await readFile(file)));
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    if (cause instanceof SyntaxError) throw badCheckpoint('the checkpoint is not JSON', file, cause);
    throw unreachable('read', file, cause);
  }
  return toCheckpoint(value, file);
}
