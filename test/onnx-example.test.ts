import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createRandom } from '@maskline/core';
import { encodeImage } from '@maskline/pixels';
import { expect, it, onTestFinished } from 'vitest';
import { checkout } from '../scripts/workspaces.js';
import { colorSegmenter, linearClassifier } from './support/tiny-onnx.js';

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

function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'maskline-onnx-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

it('averages the scores that ONNX Runtime gives 16 crops in one call', async () => {
  const folder = scratchFolder();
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

it('finds objects that are larger than a tile, and scores them', async () => {
  const size = { width: 1400, height: 800 };
  // Red and green lie in all six tiles and in four. The truth's blue is not where the picture's is.
  const painted = [
    [30, 200, 1300, 100],
    [600, 300, 200, 450],
    [40, 20, 100, 100],
  ];
  const data = new Uint8Array(3 * size.width * size.height);
  painted.forEach(([left, top, width, height], color) => {
    for (let y = top; y < top + height; y++) {
      for (let x = left; x < left + width; x++) data[3 * (y * size.width + x) + color] = 255;
    }
  });
  const annotations = painted.with(2, [40, 600, 100, 100]).map(([x, y, width, height], color) => ({
    ...{ id: color + 1, image_id: 7, category_id: 10 + color, bbox: [x, y, width, height], area: width * height },
    segmentation: [[x, y, x + width, y, x + width, y + height, x, y + height]],
  }));
  const categories = ['red', 'green', 'blue'].map((name, color) => ({ id: 10 + color, name }));
  const folder = scratchFolder();
  const [model, truth] = [join(folder, 'model.onnx'), join(folder, 'instances.json')];
  writeFileSync(model, colorSegmenter(640));
  writeFileSync(
    truth,
    JSON.stringify({ images: [{ id: 7, file_name: 'large.png', ...size }], annotations, categories }),
  );
  writeFileSync(join(folder, 'large.png'), await encodeImage({ kind: 'raw', ...size, data }, { format: 'png' }));

  const example = join(checkout, 'examples/onnx-tiles.js');
  const printed = execFileSync(process.execPath, [example, model, truth, folder], { encoding: 'utf8' });

  expect(printed.split('\n')[0]).toMatch(/IoU=0.50:0.95 .* = 0.667$/);
});
