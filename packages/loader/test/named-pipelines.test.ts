import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { definePipeline } from '@maskline/core';
import type { LoaderOptions } from '@maskline/loader';
import { afterAll, expect, it } from 'vitest';
import { toyCollator } from './support/toy-pipeline.js';
import { pipeline as toyUrl, toyLoader } from './support/toys.js';

const folder = await mkdtemp(join(tmpdir(), 'maskline-loader-'));
afterAll(() => rm(folder, { recursive: true }));

const toy = ({ bytes, size, cacheBytes, maxBytes }) => ({
  transforms: (samples) => samples,
  collate: toyCollator({ bytes, size, cacheBytes, maxBytes }),
});
const named = (more = {}) => definePipeline(toy, { name: 'mine', version: 1, defaults: { size: 8 }, ...more });

async function opened(settings: Partial<LoaderOptions>) {
  const loader = toyLoader(settings);
  await loader.ready().finally(() => loader.close());
  return loader;
}

const between = async (then: Partial<LoaderOptions>, now: Partial<LoaderOptions>) =>
  (await opened({ ...now, resume: (await opened(then)).checkpoint(), allowMismatch: true })).mismatches;

async function writeModule(name: string, definition: string) {
  const imports = `import toy from ${JSON.stringify(toyUrl)};
    import { definePipeline } from ${JSON.stringify(new URL('../../core/dist/index.js', import.meta.url))};`;
  await writeFile(join(folder, name), `${imports}\nexport default ${definition}`);
  return { pipeline: join(folder, name) };
}

it('knows a module by its text until it has a name, and then takes any comment', async () => {
  const plain = await writeModule('plain.mjs', 'toy');
  const resume = (await opened(plain)).checkpoint();
  const edited = await writeModule('edited.mjs', 'toy // a comment');
  await expect(opened({ ...edited, resume })).rejects.toThrow('without a name and version is known by its whole text');

  const definition = `definePipeline(toy, { name: 'mine', version: 1, formerly: ['${resume.fingerprint.pipeline}'] })`;
  const first = await writeModule('first.mjs', definition);
  expect(await between(plain, first)).toEqual([]);
  expect(await between(edited, first)).toEqual(['the pipeline differs: it is mine@1']);
  expect(await between(first, await writeModule('second.mjs', `${definition} // a comment`))).toEqual([]);
});

it('builds and compares with the defaults', async () => {
  const pipeline = named({ defaults: { bytes: 32 } });
  for (const options of [{}, { bytes: null }, { bytes: 32 }]) {
    expect(pipeline(options as never).collate.options.bytes).toBe(32);
    expect(await between({ pipeline }, { pipeline, options })).toEqual([]);
  }
  expect(() => pipeline({ bites: 1 } as never)).toThrow('unknown option bites');
});

it.each([
  ['a new option at its default', { defaults: { size: 8, bytes: 16 } }, []],
  ['another default', { defaults: { size: 9 } }, ['options.size was 8 and is 9']],
  ['another version', { version: 2 }, ['the pipeline differs: it was mine@1 and is mine@2']],
  ['another name', { name: 'yours', defaults: {} }, ['the pipeline differs: it was mine@1 and is yours@1']],
])('compares with %s', async (_, change, expected) => {
  expect(await between({ pipeline: named() }, { pipeline: named(change) })).toEqual(expected);
});

it('names saved options that the pipeline can no longer read', async () => {
  const canonical = ({ options, collate }) => ({ options: { size: options.size.toLowerCase() }, collate });
  const pipeline = named({ defaults: { size: 'S' }, canonical });
  expect(await between({ pipeline }, { pipeline, options: { size: 's' } })).toEqual([]);
  expect(await between({ pipeline: named() }, { pipeline })).toEqual(['options.size was 8 and is "s"']);
});

it('leaves budgets out of any pipeline', async () => {
  const pipeline = definePipeline(toy);
  expect(await between({ pipeline, options: { cacheBytes: 1 } }, { pipeline, options: { maxBytes: 2 } })).toEqual([]);
});

it('does not take a wrapper for the pipeline that it wraps', async () => {
  const wrapper = Object.assign((options) => ({ ...named()(options) }), named());
  expect(await between({ pipeline: named() }, { pipeline: wrapper })).toEqual(['the pipeline differs: it was mine@1']);
});

it.each([{ name: '' }, { version: 0 }, { defaults: [] }, { canonical: 1 }, { formerly: 'a' }, { verison: 1 }])(
  'refuses the identity %j',
  (wrong) => {
    expect(() => named(wrong)).toThrow(Object.keys(wrong)[0]);
  },
);
