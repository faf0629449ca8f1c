import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { chain, createContext, createSample, place, scaling, translation } from '@maskline/core';
import { createDecodeCache, decode, decodeSample, encodeImage, inspectImage, mapPixels } from '@maskline/pixels';
import { readPicture, render, type RenderForm, renderInto } from '@maskline/pixels';
import { afterAll, afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { thread } from '../dist/this-thread.js';
import { fixture } from './decode-support.js';
import { noise } from './render-support.js';

const folder = mkdtempSync(join(tmpdir(), 'maskline-memory-'));
afterAll(() => rmSync(folder, { recursive: true }));

const MiB = 2 ** 20;
// Large enough that their buffers are really freed.
const [width, height] = [1024, 768];
const PICTURE_BYTES = 3 * width * height;
const [jpeg, png] = [join(folder, 'noise.jpg'), join(folder, 'noise.png')];
const pixels = noise(width, height);
writeFileSync(jpeg, await encodeImage(pixels, { format: 'jpeg', quality: 30 }));
writeFileSync(png, await encodeImage(pixels, { format: 'png' }));

const sampleOf = (picture, terms = {}) => ({
  ...createSample({ picture }),
  context: createContext({ pictures: { allowance: 1, limit: Infinity, ...terms } }),
});
const photo = (terms = {}, file = jpeg) => sampleOf({ kind: 'encoded', file, width, height }, terms);
const view = (sample, shift = 0) =>
  place(sample, chain(scaling(0.11), translation(-shift, 3)), { width: 61, height: 43 });
const BYTES = { type: 'uint8', layout: 'hwc' } as const;
const same = (a: Uint8Array, b: Uint8Array) => Buffer.compare(a, b) === 0;

async function rendered(sample, { type, ...form }: RenderForm = BYTES, canvas = sample) {
  const data = new (type === 'uint8' ? Uint8Array : Float32Array)(3 * canvas.width * canvas.height).fill(77);
  await renderInto(sample, { ...form, data, width: canvas.width, height: canvas.height });
  return new Uint8Array(data.buffer);
}

/** With an allowance of one byte, this leaves room for nothing else. */
const crowdOut = async () => (await decodeSample(photo()))();

let opens;
beforeEach(() => void (opens = vi.spyOn(thread.platform, 'open')));
afterEach(() => void vi.restoreAllMocks());

describe('a sample that has to make way', () => {
  const floats = { type: 'float32', order: 'bgr', mean: [103, 116, 123], std: [57, 58, 59] };
  const forms = ['chw', 'hwc'].flatMap((layout) => [
    { type: 'uint8', layout },
    { ...floats, layout },
  ]);

  it.each(forms)('gives the same bytes as $type $layout on any canvas, with no second decode', async (form) => {
    const turned = (sample) => place(view(sample), [0.9, 0.3, 0, -0.3, 0.9, 5], { width: 50, height: 40 });
    for (const shape of [view, turned]) {
      const [roomy, early] = [shape(photo({ allowance: 64 * MiB })), shape(photo())];
      const canvases = [early, { width: early.width, height: 64 }, { width: 96, height: 64 }];
      const expected = await Promise.all(canvases.map((canvas) => rendered(roomy, form, canvas)));
      const done = await decodeSample(early, { form });
      await crowdOut();
      expect(early.context.tally.milliseconds.render).toBeGreaterThan(0);
      opens.mockClear();
      for (const [i, canvas] of canvases.entries())
        expect(same(await rendered(early, form, canvas), expected[i])).toBe(true);
      expect(opens).not.toHaveBeenCalled();
      done();
    }
  });

  it('decodes again for another form, or if it named none', async () => {
    const expected = await rendered(view(photo()), forms[1]);
    for (const form of [
      undefined,
      forms[0],
      forms[3],
      { ...forms[1], mean: [0, 0, 0] },
      { ...forms[1], order: 'rgb' },
    ]) {
      const sample = view(photo());
      await decodeSample(sample, { form });
      await crowdOut();
      expect(same(await rendered(sample, forms[1]), expected)).toBe(true);
    }
  });

  it('keeps its pictures where they are smaller than its rendition', async () => {
    const [sample, expected] = [photo(), await rendered(photo(), forms[1])];
    await decodeSample(sample, { form: forms[1] });
    await crowdOut();
    expect(sample.context.tally.milliseconds.render).toBeUndefined();
    opens.mockClear();
    expect(same(await rendered(sample, forms[1]), expected)).toBe(true);
    expect(opens).not.toHaveBeenCalled();
  });
});

describe('the allowance', () => {
  it('renders nothing early while there is room', async () => {
    const samples = Array.from({ length: 6 }, () => view(photo({ allowance: 64 * MiB })));
    const dones = await Promise.all(samples.map((sample) => decodeSample(sample, { form: BYTES })));
    await setImmediate();
    expect(samples.filter(({ context }) => context.tally.milliseconds.render)).toEqual([]);
    for (const done of dones) done();
  });

  it.each([
    ['prepared and dropped', (sample) => decodeSample(sample, { form: BYTES })],
    ['rendered by a transform', (sample) => mapPixels(sample, (picture) => picture)],
  ])('bounds the memory of samples that are %s, and that a dataset keeps', async (_, use) => {
    const allowance = 12 * MiB;
    await crowdOut();
    await setImmediate();
    opens.mockClear();
    const buffers: ArrayBufferLike[] = [];
    let peak = 0;
    const note = (bytes: Uint8Array) => {
      buffers.push(bytes.buffer);
      // A freed buffer has no length.
      const large = buffers.filter(({ byteLength }) => byteLength >= 2 * MiB);
      peak = Math.max(
        peak,
        large.reduce((sum, { byteLength }) => sum + byteLength, 0),
      );
    };
    const { memory, codecs } = thread.platform;
    const [allocate, decodeOther] = [memory.allocate, codecs.decode];
    vi.spyOn(memory, 'allocate').mockImplementation((length) => {
      const bytes = allocate(length);
      return (note(bytes), bytes);
    });
    vi.spyOn(codecs, 'decode').mockImplementation(async (...args) => {
      const samples = await decodeOther(...args);
      return (note(samples.data), samples);
    });
    const kept = Array.from({ length: 24 }, (_, i) => view(photo({ allowance }, i % 3 ? jpeg : png)));
    await Promise.all(kept.map(use));
    expect(peak).toBeGreaterThan(2 * PICTURE_BYTES);
    expect(peak).toBeLessThanOrEqual(allowance);
    expect(opens).toHaveBeenCalledTimes(kept.length);
  });

  it('comes back from samples that fail', async () => {
    const missing = () => photo({}, join(folder, 'missing.jpg'));
    const halfBad = () => ({ ...photo(), layers: [...photo().layers, ...missing().layers] });
    const results = await Promise.allSettled([missing(), halfBad(), photo(), halfBad()].map((each) => render(each)));
    expect(results.map(({ status }) => status)).toEqual(['rejected', 'rejected', 'fulfilled', 'rejected']);
    expect(thread.decodes.borrowedBytes).toBe(0);
  });

  it('decodes once for many crops, even mixed with those of other images', async () => {
    const images = [photo(), photo(), photo()];
    const crops = Array.from({ length: 30 }, (_, i) => view(images[i % 3], i));
    const dones = await Promise.all(crops.map((crop) => decodeSample(crop, { form: BYTES })));
    for (const [i, crop] of crops.entries()) await rendered(crop).then(dones[i]);
    expect(opens).toHaveBeenCalledTimes(3);
  });

  it('decodes once for a sample that a transform renders first', async () => {
    const slot = async (sample) => (await render(sample), decodeSample(sample, { form: BYTES }));
    await Promise.all([1, 2, 3, 4].map(() => slot(view(photo()))));
    expect(opens).toHaveBeenCalledTimes(4);
  });

  it('never takes pixels that decode gave out', async () => {
    const sample = view(photo());
    const [, { data }] = await Promise.all([decodeSample(sample, { form: BYTES }), decode(sample.source.picture)]);
    const copy = data.slice();
    await render(photo({}, png));
    await crowdOut();
    expect(same(data, copy)).toBe(true);
    expect((await decode(sample.source.picture)).data).toBe(data);
  });
});

it('opens few files at once, for headers and pixels alike', async () => {
  opens.mockRestore();
  const { open } = thread.platform;
  let [now, most] = [0, 0];
  vi.spyOn(thread.platform, 'open').mockImplementation(async (path) => {
    most = Math.max(most, ++now);
    const file = await open(path);
    return { ...file, close: () => (now--, file.close()) };
  });
  const file = fixture('baseline-420.jpg');
  const picture = await readPicture(file);
  const reads = () => [inspectImage(file), decode({ ...picture }), render(createSample({ picture: { ...picture } }))];
  await Promise.all(Array.from({ length: 100 }, reads).flat());
  expect([now, most]).toEqual([0, 16]);
});

describe('the limit', () => {
  it('refuses a sample before reading it, and names the way out', async () => {
    const error = await decodeSample(photo({ limit: 2 * MiB })).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: 'OVER_BUDGET', kind: 'run', file: jpeg, actual: PICTURE_BYTES });
    expect(error.message).toMatch(/2\.25 MiB.* 2 MiB.*memoryBudget.*reducedDecode/);
    expect(opens).not.toHaveBeenCalled();
  });

  it('counts a picture once, however many layers show it', async () => {
    const sample = photo({ limit: PICTURE_BYTES });
    await render({ ...sample, layers: [...sample.layers, ...sample.layers] });
    const two = { ...sample, layers: [...sample.layers, ...photo().layers] };
    await expect(render(two)).rejects.toMatchObject({ code: 'OVER_BUDGET' });
  });

  it('is met by reducedDecode, if the file can be reduced', async () => {
    const prepare = (file) => decodeSample(view(photo({ limit: MiB }, file)), { reducedDecode: true });
    await prepare(jpeg);
    await expect(prepare(png)).rejects.toMatchObject({ code: 'OVER_BUDGET', kind: 'run', file: png });
  });
});

describe("the loader's cache", () => {
  function sharedCache() {
    const entries = new Map();
    const offer = (key, picture) => {
      const data = new Uint8Array(new SharedArrayBuffer(picture.data.length + 1), 1);
      data.set(picture.data);
      entries.set(key, { ...picture, data });
    };
    return { entries, offer, get: (key) => entries.get(key) };
  }

  it('serves every decode of a sample, unless the call has its own', async () => {
    const [cache, own] = [sharedCache(), createDecodeCache(64 * MiB)];
    await decodeSample(photo({ cache }), { cache: own });
    expect([cache.entries.size, own.bytes]).toEqual([0, PICTURE_BYTES]);
    const turned = (sample) =>
      place(sample, [0.9, 0.3, 0, -0.3, 0.9, 5], { width: 50, height: 40 }, { antialias: false });
    const shapes = [view, turned, (sample) => sample];
    const expected = await Promise.all(shapes.map((shape) => rendered(shape(photo()))));
    await mapPixels(view(photo({ cache })), (picture) => picture);
    opens.mockClear();
    for (const [i, shape] of shapes.entries())
      expect(same(await rendered(shape(photo({ cache }))), expected[i])).toBe(true);
    expect(opens).not.toHaveBeenCalled();
  });

  it('leaves warnings as they are: once a sample, on a hit, a miss or a second decode', async () => {
    const picture = await readPicture(fixture('exif-3.jpg'));
    const cache = sharedCache();
    for (const terms of [{}, { cache }, { cache }]) {
      const sample = sampleOf(picture, terms);
      await render(sample);
      await crowdOut();
      (await decodeSample(sample))();
      expect(sample.context.tally.warnings).toMatchObject({ EXIF_AMBIGUOUS: { count: 1 } });
      await crowdOut();
    }
    expect(cache.entries.size).toBe(1);
  });
});
