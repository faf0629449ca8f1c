import type { Category } from '@maskline/core';
import { dump } from 'js-yaml';
import { roleOf } from '../../readers/split-names.js';
import { FORMAT_VERSION, MARK } from '../folder/layouts.js';
import type { Task } from './lines.js';

export interface Description {
  readonly task: Task;
  readonly splits: readonly string[];
  readonly categories: readonly Category[];
  /** For a pose. */
  readonly keypointCount: number;
  readonly mirror?: readonly number[];
}

/** On one line. Text is always quoted, since to Python `no` and `1_0` are not text. */
const inline = (value: unknown): string =>
  dump(value, { flowLevel: 0, forceQuotes: true, quotingType: '"', lineWidth: -1 }).trimEnd();

const byClass = (key: string, values: readonly unknown[]): string[] => {
  const lines = values.flatMap((value, label) => (value === undefined ? [] : `  ${label}: ${inline(value)}`));
  return lines.length > 0 ? [`${key}:`, ...lines] : [];
};

/** It has no `path`, so the folder can be moved. */
export function dataYaml({ task, splits, categories, keypointCount, mirror }: Description): string {
  // Ultralytics needs the keys train and val, even with nothing in them.
  const folders = new Map<string | undefined, string>([
    ['train', 'null'],
    ['val', 'null'],
    ...splits.map((name) => [roleOf(name), `images/${name}`] as const),
  ]);
  const pointNames = categories.map(({ keypoints }) => (keypoints?.length === keypointCount ? keypoints : undefined));
  const pose = [
    `kpt_shape: ${inline([keypointCount, 3])}`,
    ...(mirror ? [`flip_idx: ${inline(mirror)}`] : []),
    ...byClass('kpt_names', pointNames),
  ];
  const lines = [
    `${MARK}: ${FORMAT_VERSION}`,
    `task: ${task}`,
    ...[...folders].map(([key, folder]) => `${key}: ${folder}`),
    ...byClass(
      'names',
      categories.map(({ name }) => name),
    ),
    ...(task === 'pose' ? pose : []),
  ];
  return `${lines.join('\n')}\n`;
}
