import { mkdirSync, writeFileSync } from 'node:fs';
import { decode, encodeImage, readPicture } from '@maskline/pixels';
import { expect, it } from 'vitest';
import { maskline, masklineJson, scratchFolder, words } from './support/cli.js';
import { gradient } from './support/small-coco.js';

const at = scratchFolder();

it.each([
  ['', ['0', '1']],
  ['--void none', ['0', '1', '255']],
  ['--void 0', ['1', '255']],
  ['--classes sky,road', ['sky', 'road']],
  ['--classes {"1":"road","255":"line"} --void 0', ['road', 'line']],
  ['--classes FILE', ['a', 'b']],
])('names the classes of class maps with %j', async (flags, names) => {
  const data = Uint8Array.from([0, 1, 255].flatMap((level) => [level, level, level]));
  mkdirSync(at('maps'), { recursive: true });
  writeFileSync(at('maps/a.png'), await encodeImage({ kind: 'raw', width: 3, height: 1, data }, { format: 'png' }));
  writeFileSync(at('maps/a.jpg'), await encodeImage(gradient(3, 1), { format: 'jpeg' }));
  writeFileSync(at('my,list.txt'), 'a\nb\n');
  const given = words(`--format class-maps ${flags}`.trim()).map((word) =>
    word === 'FILE' ? at('my,list.txt') : word,
  );
  const report = await masklineJson('check', at('maps'), given);
  expect(report.classes).toMatchObject(names.map((name) => ({ name, stuff: true, instances: 1 })));
});

it("counts a map's classes as regions, tints them, and stripes void", async () => {
  const size = { kind: 'raw', width: 320, height: 100 } as const;
  const black = new Uint8Array(3 * 320 * 100);
  mkdirSync(at('scene'));
  writeFileSync(at('scene/a.jpg'), await encodeImage({ ...size, data: black }, { format: 'jpeg' }));
  const halves = black.map((_, i) => (i < black.length / 2 ? 1 : 255));
  writeFileSync(at('scene/a.png'), await encodeImage({ ...size, data: halves }, { format: 'png' }));
  const scene = [at('scene'), '--format', 'class-maps'];
  expect((await maskline('check', scene)).stdout).toMatch(/1 region on 1 image/);

  await maskline('preview', scene, words('--recipe identity --eval --count 1 --out'), at('sheet.png'));
  const { width, data } = await decode(await readPicture(at('sheet.png')));
  for (const left of [16, 342]) {
    const greensIn = (y: number) => [10, 11, 12, 13, 14, 15].map((x) => data[3 * ((26 + y) * width + left + x) + 1]);
    const [tinted, striped] = [greensIn(25), greensIn(75)];
    expect(new Set(tinted).size).toBe(1);
    expect([tinted[0] > 50, Math.min(...striped) < 20, Math.max(...striped) > 100]).toEqual([true, true, true]);
  }
});
