import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createRandom, createSample } from '@maskline/core';
import { readPicture } from '@maskline/pixels';
import { expect, onTestFinished, test } from 'vitest';
import { runPeer } from '../../../test/support/python.js';
import { describeShared, sharedPath } from '../../../test/support/shared-data.js';
import { fixedSteps, pixelsAfter, type Steps } from './steps.js';

describeShared('on real images', () => {
  test('each change, and a jitter of four, is within the stated tolerance of torchvision', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'maskline-colors-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const random = createRandom(1);
    const cases = [];
    for (const [index, name] of readdirSync(sharedPath('coco/images')).entries()) {
      const source = sharedPath('coco/images', name);
      const sample = createSample({ picture: await readPicture(source) });
      const four: Steps = ['brightness', 'contrast', 'saturation'].map((step) => [step, random.between(0.5, 1.5)]);
      four.push(['hue', random.between(-0.1, 0.1)]);
      const singles: Steps = [...four, ['grayscale', 1], ['blur', random.between(0.1, 2)]];
      for (const steps of [[singles[index % 6]], random.shuffle(four)]) {
        const ours = join(folder, `${cases.length}.rgb`);
        writeFileSync(ours, await pixelsAfter(fixedSteps(steps), sample));
        // On bytes, torchvision's truncations add up, so no tolerance is stated for several steps.
        cases.push({ source, ours, steps, kinds: steps.length === 1 ? ['floats', 'bytes'] : ['floats'] });
      }
    }
    expect(cases.length).toBeGreaterThan(100);
    const gaps: { floats: number; bytes: number }[] = runPeer('color_changes.py', cases);
    const worst = (kind: 'floats' | 'bytes', steps: number) =>
      Math.max(...gaps.filter((_, i) => cases[i].steps.length === steps).map((gap) => gap[kind]));
    expect(worst('floats', 1)).toBeLessThanOrEqual(1);
    expect(worst('bytes', 1)).toBeLessThanOrEqual(2);
    expect(worst('floats', 4)).toBeLessThanOrEqual(2);
  }, 600_000);
});
