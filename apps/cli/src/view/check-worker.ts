// Runs `check` on a thread of its own, since it would keep the server busy for long.
import { parentPort, workerData } from 'node:worker_threads';
import { type Finding, stringifyJson } from '@maskline/core';
import type { DatasetOptions } from '@maskline/datasets';
import { checkEachCase } from '@maskline/datasets/engine';
import type { SourceScene } from './protocol.js';

export interface CheckJob {
  readonly path: string;
  readonly options: DatasetOptions;
}

export interface Checked {
  readonly findings: readonly Finding[];
  /** By the JSON of an image's id, or else by its file. */
  readonly cases: ReadonlyMap<string, SourceScene['findings']>;
}

/** Of one code on one image. */
const MOST_CASES = 5;

const { path, options } = workerData as CheckJob;
const cases = new Map<string, SourceScene['findings'][number][]>();
const findings = await checkEachCase(path, options, (code, message, { imageId, file, annotationId }) => {
  const key = imageId === undefined ? file : stringifyJson(imageId);
  if (key === undefined) return;
  const known = cases.get(key) ?? [];
  if (known.filter((each) => each.code === code).length >= MOST_CASES) return;
  cases.set(key, [...known, { code, message, id: annotationId?.toString() }]);
});
parentPort!.postMessage({ findings, cases } satisfies Checked);
