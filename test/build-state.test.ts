import { existsSync, mkdirSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { scratchFolder } from '../apps/cli/test/support/cli.js';
import { buildRecord, forgetIfEditedSince, forgetIfOutdated, removeStaleOutputs } from '../scripts/build-state.js';

const at = scratchFolder();
const LATER = new Date(Date.now() + 3_600_000);
const STILL_LATER = new Date(Date.now() + 7_200_000);
let count = 0;

function builtPackage(more: Record<string, string> = {}) {
  const folder = at(String(count++));
  const files = { 'package.json': '{}', 'src/deep/a.ts': '', 'dist/deep/a.js': '', 'dist/deep/a.d.ts': '', ...more };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  writeFileSync(buildRecord(folder), '');
  utimesSync(buildRecord(folder), LATER, LATER);
  return folder;
}

function moveInOldSource(folder: string) {
  const source = join(folder, 'src/deep/a.ts');
  const built = new Date(statSync(source).ctimeMs - 1000);
  utimesSync(buildRecord(folder), built, built);
  for (const file of [source, join(folder, 'package.json')]) utimesSync(file, 0, 0);
}

it.each([
  ['nothing', true, () => {}],
  ['an edit, which tsc sees', true, (folder) => utimesSync(join(folder, 'src/deep/a.ts'), STILL_LATER, STILL_LATER)],
  ['deleting dist', false, (folder) => rmSync(join(folder, 'dist'), { recursive: true })],
  ['deleting one output', false, (folder) => rmSync(join(folder, 'dist/deep/a.d.ts'))],
  ['a new manifest', false, (folder) => utimesSync(join(folder, 'package.json'), STILL_LATER, STILL_LATER)],
  ['moving in a source with an old date', false, moveInOldSource],
])("after %s, tsc's record is kept: %s", (_, kept, change) => {
  const folder = builtPackage();
  change(folder);
  forgetIfOutdated(folder);
  expect(existsSync(buildRecord(folder))).toBe(kept);
});

it('forgets a build during which a source was saved', () => {
  const folder = builtPackage();
  const saved = statSync(join(folder, 'src/deep/a.ts')).ctimeMs;
  forgetIfEditedSince(saved + 1, folder);
  expect(existsSync(buildRecord(folder))).toBe(true);
  forgetIfEditedSince(saved - 1, folder);
  expect(existsSync(buildRecord(folder))).toBe(false);
});

it('removes the outputs of sources and kernels that are gone', () => {
  const folder = builtPackage({
    'assembly/asconfig.json': JSON.stringify({ options: { outFile: '../dist/kernels/new.wasm' } }),
    ...{ 'dist/kernels/new.wasm': '', 'dist/kernels/old.wasm': '', 'dist/gone/b.js': '', 'dist/deep/c.d.ts': '' },
  });
  removeStaleOutputs(folder);
  const left = ['deep', 'deep/a.d.ts', 'deep/a.js', 'kernels', 'kernels/new.wasm'].map((path) => join(path));
  expect(readdirSync(join(folder, 'dist'), { recursive: true }).sort()).toEqual(left);
});
