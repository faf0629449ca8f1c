import { createHash } from 'node:crypto';
import { tensorsOf } from '@maskline/core';
import type { LoaderOptions } from '@maskline/loader';
import { expect } from 'vitest';
import { load } from './support.js';

export type Settings = Partial<LoaderOptions>;

export const data = (train: unknown, more = {}) =>
  ({ format: 'maskline-pipeline', version: 1, train, ...more }) as never;
export const open = (pipeline: LoaderOptions['pipeline'], settings: Settings = {}) =>
  load('identity', { pipeline, batchSize: 4, ...settings });

export async function digests(pipeline: LoaderOptions['pipeline'], settings: Settings = {}): Promise<string[]> {
  const found = [];
  for await (const batch of open(pipeline, settings)) {
    const hash = createHash('sha256').update(JSON.stringify(batch.format));
    for (const [name, { dims, data }] of Object.entries(tensorsOf(batch))) hash.update(`${name}${dims}`).update(data);
    found.push(hash.digest('hex'));
  }
  expect(found).not.toEqual([]);
  return found;
}

export async function checkpointOf(pipeline: LoaderOptions['pipeline'], settings: Settings = {}, batches = 1) {
  const loader = open(pipeline, settings);
  for (let i = 0; i < batches; i++) await loader.read();
  await loader.close();
  return JSON.parse(JSON.stringify(loader.checkpoint()));
}
