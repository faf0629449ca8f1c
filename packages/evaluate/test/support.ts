import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stringifyJson } from '@maskline/core';
import { afterAll } from 'vitest';

/** Gives a function that writes JSON, or text as it is, to a new file of a folder that lasts for the test file. */
export function scratchFiles() {
  const folder = mkdtempSync(join(tmpdir(), 'maskline-evaluate-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  let count = 0;
  return (content: unknown) => {
    const file = join(folder, `${++count}.json`);
    writeFileSync(file, typeof content === 'string' ? content : stringifyJson(content));
    return file;
  };
}

export const rectangle = ([x, y, width, height]: readonly number[]) => [
  [x, y, x + width, y, x + width, y + height, x, y + height],
];
