import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ssdTargets } from '@maskline/anchor-targets';
import { collator, skipEmpty } from '@maskline/collate';
import { inEpochs, inRandomOrder, oneOf, sequence, withProbability } from '@maskline/core';
import * as geometry from '@maskline/crop-jitter';
import { readCheckpoint } from '@maskline/loader';
import * as mixes from '@maskline/mix';
import { IMAGENET, normalize } from '@maskline/normalize';
import * as colors from '@maskline/photometric';
import { loadRecipe, RECIPE_NAMES, recipeUrl } from '@maskline/recipes';
import { resize } from '@maskline/resize-chunked';
import { pipe } from 'rxjs';
import { afterAll, describe, expect, it } from 'vitest';
import { checkpointOf, data, digests, open, type Settings } from './steps-support.js';

const folder = mkdtempSync(join(tmpdir(), 'maskline-steps-'));
afterAll(() => rmSync(folder, { recursive: true }));

function save(name: string, content: string | Buffer): string {
  const file = join(folder, name);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
  return file;
}

describe('the stored pipeline of version 1', () => {
  const file = new URL('./fixtures/pipeline-1.json', import.meta.url);
  const collate = collator({ masks: 'rle', hooks: [ssdTargets()] });
  const train = pipe(
    geometry.flip({ probability: 0.5 }),
    inEpochs({ start: 1, stop: 2 }, colors.colorJitter({ brightness: [0.7, 1.3] })),
    oneOf([mixes.mosaic({ size: 24 }), pipe(geometry.zoomOut(), geometry.iouCrop())], { weights: [1, 2] }),
    withProbability(0.5, mixes.mixup({ partner: pipe(geometry.flipVertical(), colors.grayscale()) })),
    inRandomOrder([colors.hue(), colors.saturation()]),
    skipEmpty(),
    resize({ size: 32 }),
    normalize(IMAGENET),
  );

  it('gives the bytes of the same steps in code, also on a worker', async () => {
    const expected = await digests({ transforms: train, collate }, { epochs: 3 });
    expect(await digests(file, { epochs: 3, workers: 1 })).toEqual(expected);
  });

  it('resumes from the checkpoint that was stored with it', async () => {
    const resume = await readCheckpoint(
      fileURLToPath(new URL('./fixtures/pipeline-1-checkpoint.json', import.meta.url)),
    );
    expect(await digests(file, { resume })).toEqual((await digests(file)).slice(1));
  });

  it('has a form for evaluation, with nothing added', async () => {
    const expected = await digests({ transforms: resize({ size: 32 }), collate }, { evaluation: true });
    expect(await digests(file, { evaluation: true })).toEqual(expected);
  });
});

it('runs train in evaluation where there is no eval', async () => {
  const expected = await digests({ transforms: resize({ size: 9 }), collate: collator() }, { evaluation: true });
  expect(await digests(data([{ use: 'resize', size: 9 }]), { evaluation: true })).toEqual(expected);
});

it.each(RECIPE_NAMES)('%s as data gives its bytes', async (name) => {
  const own = {
    yolo: { mixup: 0.5, copyPaste: 0.5, mosaic: 0.5, dtype: 'uint8' },
    retinanet: { targets: 'keras-cv', canvas: 64 },
    detr: { sizeBeforeCrop: [40], cropSides: [20, 30] },
    'multi-crop': { count: 2 },
    lsj: { skipEmpty: true, fill: null },
  }[name as string];
  const options = { ...own, ...(name !== 'identity' && { size: 32 }) };
  const printed = JSON.parse(JSON.stringify((await loadRecipe(name)).steps(options)));
  for (const evaluation of [false, true]) {
    expect(await digests(printed, { evaluation })).toEqual(await digests(recipeUrl(name), { options, evaluation }));
  }
});

describe("another author's step", () => {
  it('is made once on a thread', async () => {
    const once = 'let made = 0; export function once() { if (made++) throw new Error("twice"); return (s) => s; }';
    await digests(data([{ use: `${save('once.mjs', once)}#once` }]));
  });

  const source = `export const nothing = () => undefined;
    export const wrap = ({ steps, times }) => (s) => Array(times).fill(steps).flat().reduce((s, step) => step(s), s);`;
  const plugin = save('own/plugin.mjs', source);
  save('node_modules/only-import/index.mjs', source);
  save('node_modules/only-import/package.json', JSON.stringify({ exports: { import: './index.mjs' } }));
  const using = (use: string) => data([{ use, times: 2, steps: [{ use: 'pad', border: 1 }] }]);
  const expected = () => digests(data([{ use: 'pad', border: 2 }]));

  it.each(['./plugin.mjs#wrap', 'only-import#wrap'])("%s is found from the file's folder", async (use) => {
    expect(await digests(save('own/steps.json', JSON.stringify(using(use))))).toEqual(await expected());
  });

  it('is found from the working folder for an object, also on a worker', async () => {
    expect(await digests(using(`./${relative('.', plugin)}#wrap`), { workers: 1 })).toEqual(await expected());
  });

  it.each([
    ['./plugin.mjs#warp', /train\[0\].*exports no function warp; did you mean wrap\?/],
    ['./plugn.mjs#wrap', /train\[0\].*no such file; did you mean plugin\.mjs\?/],
    ['plugin.mjs#wrap', /train\[0\].*write \.\/plugin\.mjs/],
    ['./plugin.mjs#nothing', /train\[0\].*returns a transform/],
  ])('%s is refused', async (use, message) => {
    await expect(open(save('own/wrong.json', JSON.stringify(using(use)))).ready()).rejects.toThrow(message);
  });
});

const nested = (depth: number): object[] => (depth ? [{ use: 'sequence', steps: nested(depth - 1) }] : []);

it.each<[unknown, string]>([
  [
    data([{ use: 'flip' }, { use: 'color_jiter' }]),
    'train[1]: there is no built-in transform color_jiter; did you mean colorJitter?',
  ],
  [data([{ use: 'constructor' }]), 'train[0]: there is no built-in transform constructor'],
  [data([{ use: 'resizeMasks' }]), 'no built-in transform resizeMasks'],
  [data([], { eval: [{ use: 'resize', sise: 3 }] }), 'eval[0] (resize): unknown option sise; did you mean size?'],
  [
    data([{ use: 'oneOf', steps: [{ use: 'hue', rang: 1 }] }]),
    'train[0].steps[0] (hue): unknown option rang; did you mean range?',
  ],
  [data([{ use: 'randomCrop', size: 8, if_smaller: 'pad' }]), 'did you mean ifSmaller?'],
  [data([{ use: 'instanceCrop', size: 8, clases: [] }]), 'did you mean classes?'],
  [data([{ use: 'inEpochs', step: [] }]), 'unknown option step; did you mean steps?'],
  [
    data([{ use: 'mixup', partner: [{ use: 'flip', probability: 2 }] }]),
    'train[0].partner[0] (flip): probability must be',
  ],
  [data([{ use: 'flip', p: 1 }]), 'unknown option p; the choices are probability'],
  [data([{ use: 'skipEmpty', crowds: true }]), 'train[0] (skipEmpty): unknown option crowds'],
  [data([{ use: 'oneOf', steps: [{ use: 'flip' }], weights: 1 }]), 'train[0] (oneOf): weights must be'],
  [data([{ use: 'ssdTargets' }]), 'belongs in collate.hooks'],
  [data([], { collate: { mask: 'rle' } }), 'collate: unknown option mask; did you mean masks?'],
  [
    data([], { collate: { hooks: [{ use: 'ssdTarget' }] } }),
    'collate.hooks[0]: there is no built-in hook ssdTarget; did you mean ssdTargets?',
  ],
  [data(['flip']), 'train[0]: a step is an object'],
  [data(undefined), 'train: it must be a list'],
  [data([], { evall: [] }), 'did you mean eval?'],
  [data([{ use: 'flip', probability: NaN }]), 'train[0].probability: it is not a value that JSON can hold'],
  [data([], { version: 2 }), 'it has version 2, but this release reads version 1'],
  [{ train: [] }, 'this is not a Maskline pipeline'],
  [data(nested(60)), 'train[0]: it is nested past the limit'],
  [data(Array(257).fill({ use: 'flip' })), 'limit of 256 steps'],
])('refuses a wrong pipeline, case %#', async (pipeline, message) => {
  const refusal = { kind: 'usage', message: expect.stringContaining(message) };
  await expect(open(pipeline as never).ready()).rejects.toMatchObject(refusal);
});

it('runs at the limit of steps', async () => {
  const flips = (count: number) => digests(data(Array(count).fill({ use: 'flip', probability: 1 })));
  expect(await flips(256)).toEqual(await flips(2));
});

it.each<[string | Buffer, string]>([
  ['{ "format": "maskline-pipeline", }', 'it is not JSON'],
  [Buffer.from('\uFEFF{}', 'utf16le'), 'it must be saved as UTF-8'],
  ['[]', 'this is not a Maskline pipeline'],
  [JSON.stringify(data(0)).replace('0', '['.repeat(1e5) + ']'.repeat(1e5)), 'nested past the limit'],
])('refuses a wrong file, case %#', async (content, message) => {
  const file = save('wrong.json', content);
  await expect(open(file).ready()).rejects.toMatchObject({ file, message: expect.stringContaining(message) });
});

describe('a checkpoint', () => {
  const steps = (probability = 0.5) => [
    { use: 'inEpochs', stop: 1, steps: [{ use: 'flip', probability }] },
    { use: 'resize', size: 16 },
  ];

  it('knows the content, not the spelling or the path', async () => {
    const respelled = [steps()[0], { antialias: null, size: { height: 16, width: 16 }, use: 'resize' }];
    const text = JSON.stringify(data(respelled, { eval: [], collate: { masks: 'none' } }), undefined, 2);
    const file = save('Other.JSON', `\uFEFF${text.replaceAll('\n', '\r\n')}`);
    const resume = await checkpointOf(data(steps()));
    expect(await digests(file, { resume })).toEqual((await digests(data(steps()))).slice(1));
  });

  it.each([
    [steps(0.25), 'train[0].steps[0].probability was 0.5 and is 0.25.'],
    [[{ use: 'hue' }, ...steps()], 'train[0] was "inEpochs" and is "hue".'],
    [steps().slice(0, 1), 'train[1] was "resize" and is not set.'],
  ])('names the step that differs, case %#', async (changed, message) => {
    const resume = await checkpointOf(data(steps()));
    const refusal = { code: 'CHECKPOINT_MISMATCH', message: expect.stringContaining(message) };
    await expect(open(data(changed), { resume }).ready()).rejects.toMatchObject(refusal);
  });

  it('resumes exactly across a change of steps and sizes', async () => {
    const pipeline = data([{ use: 'inEpochs', stop: 1, steps: [{ use: 'resizePerBatch', sizes: [8, 12, 16, 20] }] }]);
    const settings = { epochs: 2, batchSize: 2 };
    const whole = await digests(pipeline, settings);
    for (const done of [1, 4, 5]) {
      const resume = await checkpointOf(pipeline, settings, done);
      expect(await digests(pipeline, { ...settings, resume })).toEqual(whole.slice(done));
    }
  });
});

describe('resizePerBatch', () => {
  const drawn = { use: 'resizePerBatch', sizes: [16, 20, 24, { width: 28, height: 18 }] };

  async function sidesOf(train: object[], settings: Settings = {}) {
    const sides = [];
    for await (const { sizes } of open(data(train), { epochs: 4, ...settings })) {
      const shapes = new Set(Array.from({ length: sizes.dims[0] }, (_, i) => `${sizes.data.slice(2 * i, 2 * i + 2)}`));
      expect(shapes.size).toBe(1);
      sides.push(...shapes);
    }
    return sides;
  }

  it('gives a batch one size, whatever substitutes, views and branches it has', async () => {
    const sides = await sidesOf([drawn]);
    expect(new Set(sides).size).toBeGreaterThan(2);
    expect(await sidesOf([drawn], { seed: 1 })).not.toEqual(sides);
    // One image has no instances, so each epoch needs a substitute.
    const before = [{ use: 'skipEmpty' }, { use: 'withProbability', probability: 0.5, steps: [drawn] }];
    expect(await sidesOf([...before, { use: 'fiveCrop', size: 8 }, drawn])).toEqual(sides);
  });

  it("holds for evaluation's batches, whose slots are dealt to the ranks", async () => {
    expect(await sidesOf([drawn], { evaluation: true, worldSize: 2, rank: 1, batchSize: 3 })).toHaveLength(8);
  });
});

it('composes more than nine steps', async () => {
  const transforms = sequence(Array.from({ length: 11 }, () => geometry.flip({ probability: 1 })));
  expect(await digests({ transforms, collate: collator() })).toEqual(
    await digests(data([{ use: 'flip', probability: 1 }])),
  );
});
