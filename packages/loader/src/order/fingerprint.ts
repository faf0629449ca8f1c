import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import { type Collator, MasklineError, stringifyJson } from '@maskline/core';
import type { Fingerprint } from './checkpoint.js';
import { moduleUrl } from '../slots/load-pipeline.js';
import { isModule, type Settings } from '../options.js';

/** What a run is known by. */
export interface Identity {
  /** What its checkpoints hold. */
  readonly saved: Fingerprint;
}

export async function takeFingerprint(settings: Settings, collator: Collator): Promise<Identity> {
  const { dataset, options, batchSize, worldSize, seed, shuffle, evaluation, repeatThreshold } = settings;
  const pipeline = isModule(settings.pipeline) ? await hashModule(moduleUrl(settings.pipeline)) : 'inline';
  const order = { batchSize, worldSize, seed, shuffle, evaluation, repeatThreshold };
  const parts = { dataset: dataset.fingerprint, pipeline, options, collate: collator.options, ...order };
  // As it will come back from a file.
  return { saved: JSON.parse(stringifyJson(parts)) as Fingerprint };
}

/** Ignores a byte order mark and line ends, which differ between checkouts of the same code. */
async function hashModule(url: URL): Promise<string> {
  const text = url.protocol === 'file:' ? new TextDecoder().decode(await readFile(url)) : url.href;
  return createHash('sha256').update(text.replaceAll('\r\n', '\n')).digest('hex');
}

/** Each way in which a checkpoint's run differs from this one, in words. */
export const findMismatches = (saved: Fingerprint, current: Identity): string[] =>
  differences(saved, current.saved, []);

export function mismatchError(found: readonly string[], saved: Fingerprint, current: Identity): MasklineError {
  const reason = `it is from another run: ${found.join('; ')}. Restore the settings, start afresh, or allow the mismatch`;
  const details = { stage: 'checkpoint', expected: saved, actual: current.saved };
  return new MasklineError('CHECKPOINT_MISMATCH', reason, { ...details, kind: 'usage' });
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function differences(saved: unknown, current: unknown, path: readonly string[]): string[] {
  if (isRecord(saved) && isRecord(current)) {
    const keys = Object.keys({ ...saved, ...current });
    return keys.flatMap((key) => differences(saved[key], current[key], [...path, key]));
  }
  if (isDeepStrictEqual(saved, current)) return [];
  const name = path.join('.');
  if (name === 'dataset' || name === 'pipeline') return [`the ${name} differs`];
  const show = (value: unknown): string => JSON.stringify(value) ?? 'not set';
  return [`${name} was ${show(saved)} and is ${show(current)}`];
}
