// A file of its own, since it adds to the collator's defaults, as a later release would.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { COLLATOR_DEFAULTS } from '@maskline/collate';
import { expect, it } from 'vitest';

Object.assign(COLLATOR_DEFAULTS, { laterSwitch: false, laterList: [1, 2] });
const { openRun } = await import('./support/stored-runs.js');

const folder = fileURLToPath(new URL('fixtures/release-42f7c8b', import.meta.url));
const lines = readFileSync(join(folder, 'runs.jsonl'), 'utf8').split('\n');

async function mismatches(name: string, given: 'options' | 'collate', more: object) {
  const run = JSON.parse(lines.find((line) => line.includes(`"name":"${name}"`))!);
  const settings = { [given]: { ...run.loader[given], ...more }, resume: run.checkpoint, allowMismatch: true };
  const loader = await openRun(folder, run, settings);
  await loader.ready().finally(() => loader.close());
  return loader.mismatches;
}

it.each([
  ['lsj on coco', 'options'],
  ['lsj on coco', 'collate'],
  ['the module own.js', 'collate'],
  ['an inline object', 'collate'],
] as const)('%s refuses a later collator option in %s only away from its default', async (name, given) => {
  expect(await mismatches(name, given, {})).toEqual([]);
  expect(await mismatches(name, given, { laterSwitch: false, laterList: [1, 2] })).toEqual([]);
  expect(await mismatches(name, given, { laterSwitch: true })).toEqual(['collate.laterSwitch was not set and is true']);
});
