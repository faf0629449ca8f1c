import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { decode, encodeImage, readPicture } from '@maskline/pixels';
import { beforeAll, expect, it } from 'vitest';
import { maskline, scratchFolder, words } from './support/cli.js';

const at = scratchFolder();

beforeAll(async () => {
  for (const folder of ['images', 'labelTxt']) mkdirSync(at(`ships/${folder}`), { recursive: true });
  const black = { kind: 'raw', width: 320, height: 320, data: new Uint8Array(3 * 320 * 320) } as const;
  writeFileSync(at('ships/images/a.png'), await encodeImage(black, { format: 'png' }));
  writeFileSync(at('ships/labelTxt/a.txt'), '100 50 250 200 200 250 50 100 ship 0\n');
});

it('counts rotated boxes', async () => {
  expect((await maskline('check', at('ships'))).stdout).toMatch(/^dota: 1 image.*Rotated boxes: 1\n/s);
});

it('draws them in place of upright ones', async () => {
  const flags = words('--ignore-masks --recipe identity --eval --count 1');
  expect((await maskline('preview', at('ships'), flags, '--out', at('sheet.png'))).status).toBe(0);
  const { width, data } = await decode(await readPicture(at('sheet.png')));
  for (const left of [16, 342]) {
    const blueAt = (x: number, y: number) => data[3 * ((26 + y) * width + left + x) + 2];
    expect([blueAt(125, 175) > 128, blueAt(100, 250)]).toEqual([true, 0]);
  }
});

it('writes them to batch files', async () => {
  const flags = words('--recipe identity --eval --batch-size 1 --workers 0 --set rotatedBoxes=true');
  expect((await maskline('run', at('ships'), flags, '--out', at('batches'))).status).toBe(0);
  const name = readdirSync(at('batches')).find((each) => each.endsWith('.safetensors'));
  const bytes = readFileSync(at(`batches/${name}`));
  const start = 8 + bytes.readUInt32LE(0);
  const { shape, data_offsets: offsets } = JSON.parse(bytes.toString('utf8', 8, start)).rotatedBoxes;
  expect(shape).toEqual([1, 5]);
  const values = [0, 4, 8, 12, 16].map((step) => bytes.readFloatLE(start + offsets[0] + step));
  expect(values).toEqual([150, 150, 150 * Math.SQRT2, 50 * Math.SQRT2, Math.PI / 4].map(Math.fround));
});
