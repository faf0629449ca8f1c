import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createRandom } from '@maskline/core';
import { encodeImage } from '@maskline/pixels';
import { expect, it, onTestFinished } from 'vitest';
import { checkout } from '../scripts/workspaces.js';
import { linearClassifier } from './support/tiny-onnx.js';

// A side of 227 has just 4 x 4 places for a crop of 224, so the 16 crops are known whatever is drawn.
const [SIDE, CROP, CLASSES] = [227, 224, 3];
const MEAN = [0.485, 0.456, 0.406];
const STD = [0.229, 0.224, 0.225];

const random = createRandom(1);
const rgb = Uint8Array.from({ length: SIDE * SIDE * 3 }, () => random.integer(0, 255));
const weights = Float32Array.from({ length: 3 * CROP * CROP * CLASSES }, () => random.between(-0.005, 0.005));

function scoresOfCrop(left: number, top: number): number[] {
  const logits = new Array<number>(CLASSES).fill(0);
  let weight = 0;
  for (let channel = 0; channel < 3; channel++) {
    for (let y = top; y < top + CROP; y++) {
      for (let x = left; x < left + CROP; x++) {
        const value = (rgb[3 * (y * SIDE + x) + channel] / 255 - MEAN[channel]) / STD[channel];
        for (let label = 0; label < CLASSES; label++) logits[label] += value * weights[weight++];
      }
    }
  }
  const total = logits.reduce((sum, logit) => sum + Math.exp(logit), 0);
  return logits.map((logit) => Math.exp(logit) / total);
}

it('averages the scores that ONNX Runtime gives 16 crops in one call', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'maskline-onnx-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [model, photo] = [join(folder, 'model.onnx'), join(folder, 'photo.png')];
  writeFileSync(model, linearClassifier([16, 3, CROP, CROP], weights, CLASSES));
  writeFileSync(photo, await encodeImage({ kind: 'raw', width: SIDE, height: SIDE, data: rgb }, { format: 'png' }));

  const example = join(checkout, 'examples/onnx-crops.js');
  const printed = execFileSync(process.execPath, [example, model, photo, String(SIDE)], { encoding: 'utf8' });

  const crops = Array.from({ length: 16 }, (_, place) => scoresOfCrop(place % 4, place >> 2));
  const expected = [0, 1, 2]
    .map((label) => ({ label, score: crops.reduce((sum, scores) => sum + scores[label], 0) / 16 }))
    .sort((a, b) => b.score - a.score);
  expect(JSON.parse(printed)).toEqual(expected.map(({ label, score }) => ({ label, score: expect.closeTo(score, 4) })));
});
