import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createRandom, createSample, place, scaling } from '@maskline/core';
import { readPicture, render } from '@maskline/pixels';
import { expect, it, onTestFinished } from 'vitest';
import { runPeer } from '../../../test/support/python.js';
import { describeShared, sharedPath } from '../../../test/support/shared-data.js';

describeShared('resizing real photos', () => {
  it('is within a level of torch when antialiased, and of OpenCV when not', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'maskline-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const random = createRandom(1);
    const cases = [];
    for (const name of readdirSync(sharedPath('coco/images'))) {
      const source = sharedPath('coco/images', name);
      const sample = createSample({ picture: await readPicture(source) });
      for (const antialias of [true, false]) {
        const [width, height] = [0, 1].map(() => Math.round(2 ** random.between(5, 10.4)));
        const matrix = scaling(width / sample.width, height / sample.height);
        const ours = join(folder, `${cases.length}.rgb`);
        writeFileSync(ours, (await render(place(sample, matrix, { width, height }, { antialias }))).data);
        cases.push({ source, ours, width, height, antialias });
      }
    }
    const gaps = runPeer('resample.py', cases);
    expect(gaps).toHaveLength(256);
    expect(cases.filter((_, i) => gaps[i] > 1)).toEqual([]);
  });
});
