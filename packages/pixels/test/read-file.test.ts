import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { decode, encodeImage } from '@maskline/pixels';
import { afterAll, expect, it } from 'vitest';
import { noise } from './render-support.js';

const folder = mkdtempSync(join(tmpdir(), 'maskline-read-'));
afterAll(() => rmSync(folder, { recursive: true }));

const decodePath = (file: string, { width, height }) => decode({ kind: 'encoded', file, width, height });
const same = (a: Uint8Array, b: Uint8Array) => Buffer.compare(a, b) === 0;

it('keeps apart files that are read at once, small and over a megabyte', async () => {
  const pictures = [600, ...Array.from({ length: 80 }, (_, i) => 90 - i)].map((side) => noise(side, side));
  const paths = pictures.map((_, i) => join(folder, `${i}.png`));
  for (const [i, picture] of pictures.entries()) writeFileSync(paths[i], await encodeImage(picture, { format: 'png' }));
  for (let round = 0; round < 2; round++) {
    const decoded = await Promise.all(paths.map((path, i) => decodePath(path, pictures[i])));
    expect(decoded.filter(({ data }, i) => !same(data, pictures[i].data))).toEqual([]);
  }
});

it('does not complete a cut file with what an earlier read left', async () => {
  const picture = noise(64, 64);
  const [path, jpeg] = [join(folder, 'cut.jpg'), await encodeImage(picture, { format: 'jpeg' })];
  writeFileSync(path, jpeg);
  await decodePath(path, picture);
  writeFileSync(path, jpeg.subarray(0, jpeg.length >> 1));
  await expect(decodePath(path, picture)).rejects.toMatchObject({ code: 'BROKEN_IMAGE' });
});

it.runIf(process.platform === 'linux')('reads a named pipe, and leaves no file open after an error', async () => {
  const [picture, pipe] = [noise(200, 200), join(folder, 'pipe')];
  execFileSync('mkfifo', [pipe]);
  const png = await encodeImage(picture, { format: 'png' });
  const [{ data }] = await Promise.all([decodePath(pipe, picture), writeFile(pipe, png)]);
  expect(same(data, picture.data)).toBe(true);

  const before = readdirSync('/proc/self/fd').length;
  for (let i = 0; i < 40; i++)
    await expect(decodePath(folder, picture)).rejects.toMatchObject({ code: 'UNREADABLE_IMAGE' });
  expect(readdirSync('/proc/self/fd').length).toBeLessThan(before + 20);
});
