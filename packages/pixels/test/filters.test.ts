import { createRandom, type RawPicture } from '@maskline/core';
import { boxFilter, compressedCopy, type FilterOptions, medianFilter, sparseFilter } from '@maskline/pixels';
import { expect, it } from 'vitest';

type Edge = (index: number, length: number) => number;
type Filter = (picture: RawPicture, options: FilterOptions) => RawPicture | Promise<RawPicture>;

const repeat: Edge = (index, length) => Math.min(Math.max(index, 0), length - 1);
const reflect: Edge = (index, length) =>
  length === 1
    ? 0
    : index < 0
      ? reflect(-index, length)
      : index < length
        ? index
        : reflect(2 * length - 2 - index, length);

const pictureOf = (width: number, height: number, level: (x: number, y: number, c: number) => number): RawPicture => ({
  kind: 'raw',
  width,
  height,
  data: Uint8Array.from({ length: 3 * width * height }, (_, i) =>
    level(Math.floor(i / 3) % width, Math.floor(i / 3 / width), i % 3),
  ),
});

const square = (size: number) =>
  Array.from(
    { length: size * size },
    (_, i) => [(i % size) - (size >> 1), Math.floor(i / size) - (size >> 1)] as const,
  );
const sum = (levels: number[]) => levels.reduce((total, level) => total + level);
const mean = (levels: number[]) => Math.round(sum(levels) / levels.length);
const median = (levels: number[]) => levels.sort((a, b) => a - b)[levels.length >> 1];

const random = createRandom(5);
// The widest has more than one piece of a median's row.
const PICTURES = [
  [1, 1],
  [2, 19],
  [23, 2],
  [347, 3],
].map(([width, height]) => pictureOf(width, height, () => random.integer(0, 255)));

async function expectPlainResult(
  filter: Filter,
  taps: readonly (readonly [number, number])[],
  edge: Edge,
  combine: (levels: number[]) => number,
  pictures = PICTURES,
) {
  for (const picture of pictures) {
    const { width, height, data } = picture;
    const expected = pictureOf(width, height, (x, y, c) =>
      combine(taps.map(([dx, dy]) => data[3 * (edge(y + dy, height) * width + edge(x + dx, width)) + c])),
    ).data.join();
    const own = { ...picture, data: data.slice() };
    expect((await filter(own, {})).data.join()).toBe(expected);
    expect(own.data.join()).toBe(data.join());
    expect((await filter(own, { inPlace: true })).data).toBe(own.data);
    expect(own.data.join()).toBe(expected);
  }
}

it.each([1, 3, 5, 7, 9])('gives the mean and the median of squares of %d, in a copy or in place', async (size) => {
  await expectPlainResult((picture, options) => boxFilter(picture, { size, ...options }), square(size), reflect, mean);
  const filter: Filter = (picture, options) => medianFilter(picture, { size, ...options });
  await expectPlainResult(filter, square(size), repeat, median);
});

it.each([
  ['each once', square(3)],
  ['with one twice', [...square(3).slice(1), [1, 1] as const]],
])('weighs nine taps around the centre, %s', async (_, taps) => {
  const weights = { weight: -1 / 3, centerWeight: 4 };
  const filter: Filter = (picture, options) => sparseFilter(picture, { taps, ...weights, ...options });
  await expectPlainResult(filter, [[0, 0], ...taps], reflect, ([own, ...around]) =>
    Math.min(Math.max(Math.round(4 * own - sum(around) / 3), 0), 255),
  );
});

it('filters a picture whose rows come and go in several blocks', async () => {
  const wide = pictureOf(7283, 7, () => random.integer(0, 255));
  const taps = [[2, -3] as const, [-1, 3] as const, [0, 0] as const];
  const filter: Filter = (picture, options) => sparseFilter(picture, { taps, weight: 1 / 3, ...options });
  await expectPlainResult(filter, taps, reflect, mean, [wide]);
});

it('gives a median in place where the platform makes it', async () => {
  const own = { ...PICTURES[1], data: PICTURES[1].data.slice() };
  const copy = await medianFilter(own, { size: 17 });
  expect((await medianFilter(own, { size: 17, inPlace: true })).data).toBe(own.data);
  expect(own.data.join()).toBe(copy.data.join());
});

it.each(['jpeg', 'webp'] as const)('gives the same trip through %s in a copy or in place', async (format) => {
  for (const picture of PICTURES) {
    const own = { ...picture, data: picture.data.slice() };
    const copy = await compressedCopy(own, { format, quality: 40 });
    expect(own.data.join()).toBe(picture.data.join());
    expect((await compressedCopy(own, { format, quality: 40, inPlace: true })).data).toBe(own.data);
    expect(own.data.join()).toBe(copy.data.join());
  }
});

it.each([0, -1])('weighs chosen neighbours, and the centre by %d', async (centerWeight) => {
  const taps = [[-3, 2] as const, [1, -1] as const, [0, 3] as const];
  const filter: Filter = (picture, options) => sparseFilter(picture, { taps, weight: 2 / 3, centerWeight, ...options });
  await expectPlainResult(filter, [[0, 0], ...taps], reflect, ([own, ...around]) =>
    Math.min(Math.max(Math.round((2 * sum(around)) / 3 + centerWeight * own), 0), 255),
  );
});

it.each([3, 5, 7])('rounds every total that a square of %d can have', (size) => {
  const area = size * size;
  // The square that starts at column x has the total x.
  const ramp = pictureOf(255 * area + size, size, (x, y) => Math.floor((x + size * y) / area));
  const { data } = boxFilter(ramp, { size });
  const middle = 3 * (size >> 1) * (ramp.width + 1);
  const totals = Array.from({ length: 255 * area + 1 }, (_, total) => total);
  expect(totals.filter((total) => data[middle + 3 * total] !== Math.round(total / area))).toEqual([]);
});

it('finds the median of 5 x 5 for all counts of ones in its columns, which proves a sorting network', async () => {
  const onesIn = (x: number) => Math.floor(Math.floor(x / 5) / 6 ** (x % 5)) % 6;
  const squares = pictureOf(5 * 6 ** 5, 5, (x, y) => Number((x + y) % 5 < onesIn(x)));
  const { data } = await medianFilter(squares, { size: 5 });
  const wrong = Array.from({ length: 6 ** 5 }, (_, i) => 5 * i + 2).filter(
    (x) => data[3 * (2 * squares.width + x)] !== Number(sum([-2, -1, 0, 1, 2].map((dx) => onesIn(x + dx))) > 12),
  );
  expect(wrong).toEqual([]);
});
