import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chain, createSample, place, type Sample, scaling, translation } from '@maskline/core';
import { decode, inspectImage, readPicture, render } from '@maskline/pixels';
import { afterAll, expect, it } from 'vitest';

const folder = mkdtempSync(join(tmpdir(), 'maskline-regions-'));
afterAll(() => rmSync(folder, { recursive: true }));

const [SIDE, TILE, KINDS] = [30_000, 256, 5];
const ACROSS = Math.ceil(SIDE / TILE);

const level = (x: number, y: number, channel: number, seed = 0): number =>
  (7 * (x % TILE) +
    3 * (y % TILE) +
    80 * channel +
    41 * ((Math.floor(y / TILE) * ACROSS + Math.floor(x / TILE)) % KINDS) +
    seed) &
  255;

/** A whole TIFF of 30,000 x 30,000 in one megabyte: its tiles point at the same few blocks. */
function tiffOf({ big = false, seed = 0, orientation = 1, side = SIDE } = {}): Buffer {
  const [count, blockBytes, word] = [Math.ceil(side / TILE) ** 2, 3 * TILE ** 2, big ? 8 : 4];
  const [offsetsAt, lengthsAt, blocksAt] = [512, 512 + 4 * count, 512 + 8 * count];
  const file = Buffer.alloc(blocksAt + KINDS * blockBytes);
  const tags = {
    256: side,
    257: side,
    258: 8,
    262: 2,
    274: orientation,
    277: 3,
    322: TILE,
    323: TILE,
    324: offsetsAt,
    325: lengthsAt,
  };
  file.write(big ? 'II+\0\x08\0\0\0\x10' : 'II*\0\x10', 'latin1');
  file[16] = Object.keys(tags).length;
  Object.entries(tags).forEach(([tag, value], entry) => {
    const at = (big ? 24 : 18) + entry * (4 + 2 * word);
    file.writeUInt16LE(Number(tag), at);
    file.writeUInt16LE(4, at + 2);
    file.writeUInt32LE(Number(tag) >= 324 ? count : 1, at + 4);
    file.writeUInt32LE(value, at + 4 + word);
  });
  for (let tile = 0; tile < count; tile++) {
    file.writeUInt32LE(blocksAt + (tile % KINDS) * blockBytes, offsetsAt + 4 * tile);
    file.writeUInt32LE(blockBytes, lengthsAt + 4 * tile);
  }
  for (let kind = 0; kind < KINDS; kind++) file.set(pixelsAt(kind * TILE, 0, TILE, seed), blocksAt + kind * blockBytes);
  return file;
}

function pixelsAt(left: number, top: number, side: number, seed = 0): Uint8Array {
  const pixels = new Uint8Array(3 * side * side);
  for (let y = 0, at = 0; y < side; y++) {
    for (let x = 0; x < side; x++) for (let c = 0; c < 3; c++) pixels[at++] = level(left + x, top + y, c, seed);
  }
  return pixels;
}

function saved(name: string, content: Uint8Array): string {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const open = async (file: string | Uint8Array) => createSample({ picture: await readPicture(file) });
const cut = (whole: Sample, left: number, top: number) =>
  place(whole, translation(-left, -top), { width: 24, height: 24 });
const bytesOf = async (sample: Sample) => Uint8Array.from((await render(sample)).data);

const content = tiffOf();
const plain = saved('plain [1].tif', content);

it.each([
  ['a file', () => plain],
  ['a BigTIFF', () => saved('big.tif', tiffOf({ big: true }))],
  ['bytes', () => content],
])('reads any part of 30,000 x 30,000 pixels from %s', async (_, file) => {
  const whole = await open(file());
  for (const [left, top] of [
    [0, 0],
    [20_470, 12_790],
    [SIDE - 24, SIDE - 24],
  ]) {
    expect(await bytesOf(cut(whole, left, top))).toEqual(pixelsAt(left, top, 24));
  }
});

it('renders a part as it would the same pixels in memory, also beside a part that lies far away', async () => {
  const whole = await open(plain);
  const moved = (sample: Sample) => place(sample, chain(translation(-3, -2), scaling(0.75)), { width: 12, height: 12 });
  const own = createSample({ picture: { kind: 'raw', width: 24, height: 24, data: pixelsAt(29_000, 28_000, 24) } });
  const far = moved(cut(whole, 29_000, 28_000));
  const both = { ...far, layers: [...moved(cut(whole, 0, 0)).layers, ...far.layers] };
  expect(await bytesOf(both)).toEqual(await bytesOf(moved(own)));
});

it('turns a part upright, and sees that a file has changed', async () => {
  const whole = await open(saved('changing.tif', content));
  await render(cut(whole, 0, 0));
  const turned = await open(saved('changing.tif', tiffOf({ seed: 9, orientation: 6 })));
  const pixels = await bytesOf(cut(turned, 100, 700));
  expect(pixels[3 * (24 * 2 + 5)]).toBe(level(702, SIDE - 1 - 105, 0, 9));
});

it('refuses the whole of it, a wrong size, and a part that is cut off', async () => {
  const whole = await open(plain);
  const tooMany = { code: 'TOO_MANY_PIXELS', message: expect.stringMatching(/30000x30000 .* with `tiles`/) };
  expect(await inspectImage(plain)).toMatchObject({ width: SIDE, height: SIDE, format: 'tiff' });
  await expect(decode(whole.source.picture)).rejects.toMatchObject(tooMany);
  await expect(render(place(whole, scaling(0.001), { width: 30, height: 30 }))).rejects.toMatchObject(tooMany);
  const wrong = createSample({ picture: { kind: 'encoded', file: plain, width: SIDE, height: SIDE + 1 } });
  await expect(render(cut(wrong, 0, 0))).rejects.toMatchObject({ code: 'IMAGE_SIZE_MISMATCH', file: plain });
  const short = await open(saved('short.tif', content.subarray(0, -1000)));
  await expect(render(cut(short, 4 * TILE, 0))).rejects.toMatchObject({ code: 'BROKEN_IMAGE', kind: 'data' });
});

it('refuses a small tiled TIFF that is cut off, too', async () => {
  const small = tiffOf({ side: 3 * TILE });
  expect((await decode(await readPicture(small))).data[3 * 300]).toBe(level(300, 0, 0));
  await expect(decode(await readPicture(small.subarray(0, -1000)))).rejects.toMatchObject({ code: 'BROKEN_IMAGE' });
});
