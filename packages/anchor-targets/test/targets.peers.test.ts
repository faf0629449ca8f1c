import { readFileSync } from 'node:fs';
import type { Box } from '@maskline/core';
import { expect, test } from 'vitest';
import { runPeer } from '../../../test/support/python.js';
import { describeShared, sharedPath } from '../../../test/support/shared-data.js';
import { expectPeersTargets, type PeerCase } from './peer-cases.js';

describeShared('on real boxes', () => {
  test("anchors and matches equal torchvision's bit for bit", () => {
    const { images, annotations } = JSON.parse(readFileSync(sharedPath('coco/annotations/instances.json'), 'utf8'));
    const cases: PeerCase[] = images.flatMap(({ id, width, height }, index) => {
      const boxes: Box[] = annotations
        .filter(({ image_id }) => image_id === id)
        .map(({ bbox: [x, y, w, h] }) => [x, y, x + w, y + h]);
      const models = boxes.length > 0 ? ['retinanet', ['ssd', 'ssdlite', 'custom'][index % 3]] : [];
      return models.map((model) => ({ model, width, height, boxes }));
    });
    expect(cases.length).toBeGreaterThan(100);
    const answers = runPeer('anchor_targets.py', cases);
    cases.forEach((one, index) => expectPeersTargets(one, answers[index]));
  });
});
