import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { OpeningProgress } from '@maskline/datasets';
import { plainNumbers } from '../dist/yolo/plain-numbers.js';
import { codesOf, type Files, image, LINE, openFiles, PNG, turnedJpeg, vocText } from './support.js';

describe("a YOLO line's quick reading", () => {
  it('gives what Number gives', () => {
    const word = fc.stringMatching(/^(\d{1,20}\.?|\d{0,3}\.\d{1,20})$/);
    const property = fc.property(fc.array(word, { minLength: 1 }), (words) => {
      expect(plainNumbers(words.join(' '))).toEqual(words.map(Number));
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it.each(['', '1  2', '1\t2', '-1', '1e-3', '1.2.3', '.', '1,5', '9'.repeat(400)])(
    'leaves %j to the other',
    (line) => {
      expect(plainNumbers(line)).toBeUndefined();
    },
  );
});

describe("a JPEG's size", () => {
  const openImage = (bytes: Uint8Array) =>
    openFiles({ 'images/a.jpg': bytes, 'labels/a.txt': LINE, 'classes.txt': 'a' });
  const comment = Buffer.concat([Buffer.from('fffeea62', 'hex'), Buffer.alloc(60_000)]);

  it.each([0, 1, 2])('is found, upright, behind %i long comments', async (count) => {
    const jpeg = await turnedJpeg(6, 4, 6);
    const dataset = await openImage(
      Buffer.concat([jpeg.subarray(0, 2), ...Array(count).fill(comment), jpeg.subarray(2)]),
    );
    expect(dataset.summary(0)).toMatchObject({ width: 4, height: 6 });
  });

  it('goes by the bytes, not by the name', async () => {
    expect((await openImage(await image(6, 4))).summary(0)).toMatchObject({ width: 6, height: 4 });
    expect(codesOf(await openImage((await image(6, 4, 'jpeg')).subarray(0, 30)))).toContain('error BROKEN_IMAGE 1');
  });
});

it.each<[string[], (stem: string) => Files]>([
  [['image headers', 'label files'], (stem) => ({ [`images/${stem}.png`]: PNG, [`labels/${stem}.txt`]: LINE })],
  [['XML files'], (stem) => ({ [`JPEGImages/${stem}.png`]: PNG, [`Annotations/${stem}.xml`]: vocText(['cat']) })],
])('tells of its progress through %j, and keeps its fingerprint', async (units, filesOf) => {
  const files = { ...filesOf('a'), ...filesOf('b'), ...filesOf('c') };
  const reports: OpeningProgress[] = [];
  const { fingerprint } = await openFiles(files, { onProgress: (report) => void reports.push(report) });
  const ends = reports.filter(({ done, total }) => done === 0 || done === total);
  expect(ends).toEqual(units.flatMap((unit) => [0, 3].map((done) => ({ unit, done, total: 3 }))));
  expect(fingerprint).toBe((await openFiles(files)).fingerprint);
});
