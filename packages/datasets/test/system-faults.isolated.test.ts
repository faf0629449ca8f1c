import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { checkDataset } from '@maskline/datasets';
import { encode } from 'fast-png';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { cocoText, errorOf, type Files, folderOf, LINE, PNG, vocText } from './support.js';

const CODES = ['EMFILE', 'ENFILE', 'ENOMEM', 'EIO', 'ESTALE'];
// `fstatSync` is the call by which pixels' reads of headers and instance maps can be made to fail.
const CALLS = ['statSync', 'readdirSync', 'realpathSync', 'readFileSync', 'openSync', 'createReadStream', 'fstatSync'];

let calls = 0;
let fails: (call: number) => boolean;

function intercept(owner: object, name: string) {
  const methods = owner as Record<string, (...args: unknown[]) => unknown>;
  const original = methods[name];
  vi.spyOn(methods, name).mockImplementation((...args) => {
    if (fails(calls++)) throw Object.assign(new Error('injected'), { code: CODES[calls % CODES.length] });
    return original(...args);
  });
}

beforeEach(() => {
  fails = () => false;
  for (const name of CALLS) intercept(fs, name);
  intercept(fs.promises, 'open');
  syncBuiltinESMExports();
  vi.spyOn(Atomics, 'wait').mockReturnValue('timed-out');
  vi.stubGlobal('setTimeout', (resume: () => void) => setImmediate(resume));
});

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
  syncBuiltinESMExports();
});

const MAP = encode({ width: 8, height: 8, channels: 1, data: new Uint8Array(64).fill(1) });

describe.each<[string, Files]>([
  ['COCO', { 'train/a.json': cocoText([{}]), 'train/a.png': PNG, 'val/a.json': cocoText([{}]), 'val/a.png': PNG }],
  ['YOLO', { 'data.yaml': 'train: t.txt', 't.txt': 'é.png', 'é.png': PNG, 'é.txt': LINE, 'classes.txt': 'a' }],
  ['VOC', { 'Annotations/a.xml': vocText(['a']), 'JPEGImages/a.png': PNG, 'SegmentationObject/a.png': MAP }],
])('a fault of the system in %s', (_, files) => {
  async function prepare() {
    const folder = folderOf(files);
    await checkDataset(folder);
    calls = 0;
    return { folder, report: await checkDataset(folder), total: calls };
  }

  it('changes nothing if it passes', async () => {
    const { folder, report } = await prepare();
    for (const phase of [0, 1, 2, 3, 4, 5, 6]) {
      [calls, fails] = [0, (call) => call % 7 === phase];
      expect(await checkDataset(folder)).toEqual(report);
    }
  });

  it('is an error of kind run if it lasts, from whichever call on', async () => {
    const { folder, total } = await prepare();
    expect(total).toBeGreaterThan(10);
    for (let first = 0; first < total; first++) {
      [calls, fails] = [0, (call) => call >= first];
      expect(await errorOf(() => checkDataset(folder)), `call ${first}`).toMatchObject({
        code: 'SYSTEM_FAULT',
        kind: 'run',
      });
    }
  });
});
