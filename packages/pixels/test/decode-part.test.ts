import { readFileSync } from 'node:fs';
import { type Box, chain, createRandom, createSample, mirrorX, place, scaling, translation } from '@maskline/core';
import type { Layer, Matrix, Picture, PictureLayer, Random, Sample, Size } from '@maskline/core';
import { boxOutline } from '@maskline/core/plugin';
import { createDecodeCache, decode, decodeSample, readPicture, render, renderInto } from '@maskline/pixels';
import sharp from 'sharp';
import { afterEach, beforeEach, expect, type MockInstance, test, vi } from 'vitest';
import { shownPart } from '../dist/decode/shown-part.js';
import { thread } from '../dist/this-thread.js';
import { decodeBaseline } from './baseline-support.js';
import { decodeFile, fixture, pillow } from './decode-support.js';
import { largestGap, noise } from './render-support.js';

const BASELINE = Object.keys(pillow.pixels).filter((name) => name.startsWith('baseline-'));
const NOISE = noise(101, 75);

const jpegOf = (orientation: number) =>
  sharp(NOISE.data, { raw: { ...NOISE, channels: 3 } })
    .withMetadata({ orientation })
    .jpeg({ quality: 95, chromaSubsampling: orientation % 3 ? '4:2:0' : '4:4:4' })
    .toBuffer();
const JPEG = await jpegOf(1);
const WHOLE = await decodeFile(JPEG);

let decodes: MockInstance<typeof thread.jpeg.decode>;
const partials = () => decodes.mock.results.map(({ value }) => value?.isPartial);

beforeEach(() => {
  // Reused memory could hold the right pixels from the run before.
  const take = thread.pool.take.bind(thread.pool);
  vi.spyOn(thread.pool, 'take').mockImplementation((byteLength) => take(byteLength).fill(255));
  decodes = vi.spyOn(thread.jpeg, 'decode');
});
afterEach(() => vi.restoreAllMocks());

function drawBox({ width, height }: Size, random: Random): Box {
  const [left, top] = [random.integer(0, width - 1), random.integer(0, height - 1)];
  return [left, top, random.integer(left + 1, width), random.integer(top + 1, height)];
}

const crop = (sample: Sample, [left, top, right, bottom]: Box) =>
  place(sample, translation(-left, -top), { width: right - left, height: bottom - top });

function moved(sample: Sample, random: Random): Sample {
  const { width, height } = sample;
  const options = { antialias: random.chance(0.7) };
  switch (random.integer(0, 4)) {
    case 0:
      return place(sample, mirrorX(width), sample);
    case 1:
      return place(sample, [0, -1, height, 1, 0, 0], { width: height, height: width });
    case 2: {
      const size = { width: random.integer(8, 130), height: random.integer(8, 130) };
      return place(sample, scaling(size.width / width, size.height / height), size, options);
    }
    case 3: {
      const [angle, scale] = [random.between(-1, 1) ** 3 * Math.PI, random.between(0.2, 1.5)];
      const [cos, sin] = [scale * Math.cos(angle), scale * Math.sin(angle)];
      const turn: Matrix = [cos, random.between(-0.1, 0.1) - sin, width / 2, sin, cos, height / 2];
      return place(sample, chain(translation(-width / 2, -height / 2), turn), sample, options);
    }
    default:
      return crop(sample, drawBox(sample, random));
  }
}

/** The same seed gives the same moves. Some scenes show the picture twice, and some give it a window of its own. */
function scene(picture: Picture, seed: number): Sample {
  const random = createRandom(seed);
  const view = (): Sample => {
    let sample = createSample({ picture });
    for (let moves = random.integer(1, 4); moves > 0; moves--) sample = moved(sample, random);
    return crop(sample, drawBox(sample, random));
  };
  const sample = view();
  if (random.chance(0.15)) {
    const window = boxOutline(drawBox(picture, random));
    return { ...sample, layers: sample.layers.map((layer) => ({ ...layer, window })) };
  }
  if (random.chance(0.7)) return sample;
  const { layers } = place(view(), translation(0, 0), sample);
  const clip = boxOutline([0, 0, sample.width, sample.height]);
  return { ...sample, layers: [...sample.layers, { kind: 'group', layers, clip, colors: [], opacity: 0.5 }] };
}

async function floatsOf(sample: Sample) {
  const { width, height } = sample;
  const data = new Float32Array(3 * width * height);
  await renderInto(sample, { data, width, height, layout: 'chw' });
  return data;
}

const rowsOf = ({ width, data }: { width: number; data: Uint8Array }, [left, top, right, bottom]: Box) =>
  Array.from({ length: bottom - top }, (_, y) =>
    data.subarray(3 * ((top + y) * width + left), 3 * ((top + y) * width + right)).join(),
  );

test("no pixel outside a layer's part has a weight in its render", async () => {
  const blanked = (layer: Layer): Layer => {
    if (layer.kind === 'group') return { ...layer, layers: layer.layers.map(blanked) };
    if (layer.kind === 'fill') return layer;
    const [left, top, right, bottom] = shownPart(layer);
    const data = new Uint8Array(NOISE.data.length);
    for (let y = top; y < bottom; y++) {
      const start = 3 * y * NOISE.width;
      data.set(NOISE.data.subarray(start + 3 * left, start + 3 * right), start + 3 * left);
    }
    return { ...layer, picture: { ...NOISE, data } } satisfies PictureLayer;
  };
  // Along the edge of a window that is only just slanted, a row's nearest kept pixel lies far away.
  const tilted = crop(place(createSample({ picture: NOISE }), [1, -0.03, 0, 0.03, 1, 0], NOISE), [5, 20, 95, 50]);
  const enlarged = place(tilted, scaling(8), { width: 720, height: 240 });
  const edges = Array.from({ length: 30 }, (_, i) => crop(enlarged, [24 * i, 0, 24 * i + 8, 4]));
  for (const [seed, sample] of [...Array.from({ length: 300 }, (_, seed) => scene(NOISE, seed)), ...edges].entries()) {
    const partial = await floatsOf({ ...sample, layers: sample.layers.map(blanked) });
    expect(largestGap(partial, await floatsOf(sample)), `seed ${seed}`).toBe(0);
  }
});

test.each(BASELINE)('any part of %s has the pixels of the whole', (name) => {
  const bytes = readFileSync(fixture(name));
  const whole = decodeBaseline(bytes, 1)!;
  const random = createRandom(bytes.length);
  for (let run = 0; run < 30; run++) {
    const part = drawBox(whole, random);
    expect(rowsOf(decodeBaseline(bytes, 1, part)!, part), part.join()).toEqual(rowsOf(whole, part));
  }
  expect(partials()).toContain(true);
});

test.each([1, 2, 3, 4, 5, 6, 7, 8])('renders as from a whole decode, at EXIF orientation %d', async (orientation) => {
  const bytes = await jpegOf(orientation);
  const whole = { ...(await decodeFile(bytes)), kind: 'raw' as const };
  const picture = await readPicture(bytes);
  for (let seed = 100 * orientation; seed < 100 * orientation + 25; seed++) {
    const partial = await floatsOf(scene({ ...picture }, seed));
    expect(largestGap(partial, await floatsOf(scene(whole, seed))), `seed ${seed}`).toBe(0);
  }
  expect(partials().filter(Boolean).length).toBeGreaterThan(12);
});

const CORNERS: Box[] = [
  [0, 0, 9, 9],
  [20, 20, 30, 30],
  [90, 60, 101, 75],
];
const freshSample = async () => createSample({ picture: await readPicture(JPEG) });
const expectCorner = async (view: Sample, corner: Box) =>
  expect(rowsOf(await render(view), [0, 0, view.width, view.height])).toEqual(rowsOf(WHOLE, corner));

test('views that come together share one partial decode', async () => {
  const sample = await freshSample();
  const views = CORNERS.slice(0, 2).map((corner) => crop(sample, corner));
  const ends = await Promise.all(views.map((view) => decodeSample(view)));
  for (const [index, view] of views.entries()) await expectCorner(view, CORNERS[index]);
  ends.forEach((end) => end());
  expect(partials()).toEqual([true]);
});

test('views that come one by one cost one more decode, which leaves the first view its pixels', async () => {
  const sample = await freshSample();
  const first = crop(sample, CORNERS[0]);
  const end = await decodeSample(first);
  for (const corner of CORNERS) await expectCorner(crop(sample, corner), corner);
  const data = new Uint8Array(3 * 9 * 9);
  await renderInto(first, { data, width: 9, height: 9, layout: 'hwc' });
  end();
  expect(rowsOf({ width: 9, data }, CORNERS[0])).toEqual(rowsOf(WHOLE, CORNERS[0]));
  expect(partials()).toEqual([true, false]);
});

test('a thumbnail on the way decodes enough for the final render', async () => {
  const view = crop(place(await freshSample(), scaling(0.7), { width: 70, height: 52 }), [20, 20, 36, 36]);
  await render(place(view, scaling(0.5), { width: 8, height: 8 }));
  await render(view);
  expect(partials()).toEqual([true]);
});

test.each(['during', 'after'])('decode gives the whole picture %s a partial decode', async (when) => {
  const sample = await freshSample();
  const rendering = render(crop(sample, CORNERS[0]));
  if (when === 'after') await rendering;
  expect(largestGap((await decode(sample.source.picture)).data, WHOLE.data)).toBe(0);
  await rendering;
});

test('a cache gets the whole picture', async () => {
  const [cache, file] = [createDecodeCache(1e6), fixture('baseline-420.jpg')];
  (await decodeSample(crop(createSample({ picture: await readPicture(file) }), CORNERS[0]), { cache }))();
  const cached = await decodeFile(file, {}, { cache });
  expect(partials()).toEqual([false]);
  expect(largestGap(cached.data, (await decodeFile(file)).data)).toBe(0);
});

test.each(BASELINE)('%s, cut or damaged, gives the error or the pixels of a whole decode', async (name) => {
  const original = readFileSync(fixture(name));
  const picture = await readPicture(original);
  const scan = original.lastIndexOf(Buffer.of(0xff, 0xda));
  const random = createRandom(original.length);
  const outcomes = new Set<string>();
  for (let run = 0; run < 12; run++) {
    const at = random.integer(scan + 14, original.length - 3);
    const file = Uint8Array.from(run % 6 === 0 ? original.subarray(0, at) : original);
    if (run % 6 > 0) file[at] ^= 1 << random.integer(0, 7);
    const part = drawBox(picture, random);
    const failure = ({ code, reason }: { code: string; reason: string }) => `${code}: ${reason}`;
    const expected = await decode({ ...picture, file }).then((whole) => rowsOf(whole, part), failure);
    const view = crop(createSample({ picture: { ...picture, file } }), part);
    const actual = await render(view).then((shown) => rowsOf(shown, [0, 0, view.width, view.height]), failure);
    expect(actual, `run ${run}`).toEqual(expected);
    outcomes.add(typeof expected);
  }
  expect(outcomes.size).toBe(2);
});

test('levels too wild for our decoder, outside the part, leave it the pixels that the platform gives', async () => {
  const data = NOISE.data.map((level, i) => (i < NOISE.data.length / 2 ? 90 : level));
  const file = await sharp(data, { raw: { ...NOISE, channels: 3 } })
    .jpeg({ quality: 100 })
    .toBuffer();
  const steps = file.indexOf(Buffer.of(0xff, 0xdb)) + 5;
  file.fill(255, steps + 1, steps + 64);
  const whole = await decodeFile(file);
  const view = crop(createSample({ picture: await readPicture(file) }), CORNERS[0]);
  expect(rowsOf(await render(view), CORNERS[0])).toEqual(rowsOf(whole, CORNERS[0]));
  expect(partials()).toEqual([undefined, true]);
});

// At an eighth, no level counts as too wild, which passing over could not tell. Halved chroma is reduced less.
const EIGHTHS = BASELINE.filter((name) => /444|grey/.test(name));

test.each(EIGHTHS)('passing over all of %s finds the damage that reading it does', (name) => {
  const original = readFileSync(fixture(name));
  const random = createRandom(original.length);
  for (let run = 0; run < 80; run++) {
    const file = Uint8Array.from(original);
    file[random.integer(0, file.length - 1)] ^= 1 << random.integer(0, 7);
    expect(!decodeBaseline(file, 8, [0, 0, 0, 0]), `run ${run}`).toBe(!decodeBaseline(file, 8));
  }
});
