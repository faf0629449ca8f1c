import { readdirSync, readFileSync } from 'node:fs';
import { sep } from 'node:path';
import { expect, it } from 'vitest';
import { HSV_GAINS, RESIZE, ROWS, TAPS } from '../dist/render/records.js';
import { WasmInstance } from '../dist/wasm-instance.js';

const read = (path: string) => readFileSync(new URL(`../${path}`, import.meta.url), 'utf8');
const sources = readdirSync(new URL('../src', import.meta.url), { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.ts'))
  .map((path) => ({
    path: path.replaceAll(sep, '/'),
    code: read(`src/${path}`).replace(/\/\*.*?\*\/|\/\/[^\n]*/gs, ''),
  }));
const matching = (pattern: RegExp) => sources.filter(({ code }) => pattern.test(code)).map(({ path }) => path);

it('knows Node only in its own folder, which one file chooses', () => {
  const knowing = matching(/'(node:[^']*|sharp|bmp-ts)'|\b(Buffer|process|NodeJS|setImmediate)\b|import\.meta/);
  expect(knowing).toContain('node/files.ts');
  expect(knowing.filter((path) => !path.startsWith('node/'))).toEqual([]);
  expect(matching(/from '[./]+\/(node|web)\//)).toEqual([]);
  expect(matching(/from '#platform'/)).toEqual(['this-thread.ts']);
});

it('keeps state in one object', () => {
  expect(matching(/^(export )?(let |const \w+(: [^=\n]+)? = (new |\[\]|\{\}))/m)).toEqual(['this-thread.ts']);
});

it.each([
  ['hsv-bytes', HSV_GAINS],
  ['resize', RESIZE],
  ['rows', ROWS],
  ['taps', TAPS],
])("names the fields of the kernels' %s record in their order", (name, layout) => {
  const fields = [...read(`assembly/${name}.ts`).matchAll(/^ {2}(\w+): (\w+);/gm)];
  expect(layout).toEqual(Object.fromEntries(fields.map(([, field], place) => [field, place])));
  expect(fields.filter(([, , type]) => !['i32', 'f32', 'usize'].includes(type))).toEqual([]);
});

it('replaces a WebAssembly memory that one large job grew, but not while large jobs keep coming', () => {
  const module = new WebAssembly.Module(readFileSync(new URL('../dist/render/kernels.wasm', import.meta.url)));
  const wasm = new WasmInstance(() => module);
  const { memory } = wasm.forJob(0);
  memory.grow(1024);
  for (let job = 1; job <= 100; job++) expect(wasm.forJob(job % 10 ? 1000 : 2 ** 25).memory).toBe(memory);
  for (let job = 0; job < 100; job++) wasm.forJob(1000);
  expect(wasm.forJob(1000).memory.buffer.byteLength).toBeLessThan(2 ** 20);
});
