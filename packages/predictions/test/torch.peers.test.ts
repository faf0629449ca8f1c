import { createRandom } from '@maskline/core';
import { encodeCounts } from '@maskline/masks';
import { masksFromPrototypes, nms } from '@maskline/predictions';
import { expect, it } from 'vitest';
import { runPeer } from '../../../test/support/python.js';
import { heapedBoxes, noise } from './scenes.js';

it("equals torchvision's NMS, and torch's masks from prototypes", () => {
  const random = createRandom(1);
  const heaps = [0, 1, 10, 100, 300, 1000, 10_000].map((count, seed) => {
    const found = heapedBoxes(seed, count);
    // torchvision leaves the order of equal scores open.
    return { ...found, scores: found.scores.map(() => random.between(0, 1)), iou: [0.5, 0.25, 0.75][seed % 3] };
  });
  const size = { width: 96, height: 64 };
  const prototypes = { data: noise(random, 32 * 16 * 24), dims: [32, 16, 24] };
  const boxes = noise(random, 4 * 40).map((value, at) => (at % 4 < 2 ? 20 : 70) + 35 * value);
  const found = { boxes, coefficients: noise(random, 32 * 40) };

  expect({
    kept: heaps.map(({ iou, ...each }) => nms(each, { iou, byClass: false })),
    keptByClass: heaps.map(({ iou, ...each }) => nms(each, { iou })),
    masks: masksFromPrototypes(prototypes, found, { size }).runs.map(({ counts }) => encodeCounts(counts)),
  }).toEqual(runPeer('torch_predictions.py', { heaps, prototypes, ...found, ...size }));
});
