import { mkdirSync, writeFileSync } from 'node:fs';
import { encodeImage } from '@maskline/pixels';
import { expect, it } from 'vitest';
import { masklineJson, scratchFolder, words } from './support/cli.js';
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
  expect(report.classes).toMatchObject(names.map((name) => ({ name, instances: 1 })));
});
