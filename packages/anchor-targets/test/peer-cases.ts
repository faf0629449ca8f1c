import { createHash } from 'node:crypto';
import { decodeBoxes, encodeBoxes, matchAnchors, retinaNetAnchors, ssdAnchors } from '@maskline/anchor-targets';
import type { Box, Size } from '@maskline/core';
import { expect } from 'vitest';

/** By the names that the peers' scripts use. */
export const MODELS = {
  retinanet: (canvas: Size) => retinaNetAnchors(canvas, { convention: 'torchvision' }),
  'keras-cv': (canvas: Size) => retinaNetAnchors(canvas, { convention: 'keras-cv' }),
  custom: (canvas: Size) =>
    retinaNetAnchors(canvas, {
      convention: 'torchvision',
      strides: [4, 16],
      sizes: [13, 50],
      scales: [1, 1.5],
      ratios: [0.3, 1],
    }),
  ssd: (canvas: Size) => ssdAnchors(canvas),
  ssdlite: (canvas: Size) =>
    ssdAnchors(canvas, {
      ratios: Array(3).fill([2, 3]),
      scales: [0.2, 0.5, 0.95, 1],
      grids: [16, 32, 64].map((by) => ({ width: Math.ceil(canvas.width / by), height: Math.ceil(canvas.height / by) })),
    }),
};

export interface PeerCase extends Size {
  model: keyof typeof MODELS;
  boxes: Box[];
}

export interface PeerAnswer {
  anchors: string;
  matches: string;
  matched: number;
  shown: number[];
  deltas: number[][];
  decoded?: number[];
}

const digest = (values: Float32Array | Int32Array) => createHash('sha256').update(values).digest('hex');

export function expectPeersTargets({ model, width, height, boxes }: PeerCase, peer: PeerAnswer) {
  const anchors = MODELS[model]({ width, height });
  const instances = boxes.map((box) => ({ box }));
  const matches = matchAnchors(anchors, instances);
  const name = `${model} at ${width}x${height}`;
  expect(digest(anchors.boxes), name).toBe(peer.anchors);
  expect(matches.filter((match) => match >= 0).length, name).toBe(peer.matched);
  expect(digest(matches), name).toBe(peer.matches);

  const deltas = encodeBoxes(anchors, instances, matches);
  peer.shown.forEach((anchor, row) => {
    peer.deltas[row].forEach((delta, i) => expect(deltas[4 * anchor + i]).toBeCloseTo(delta, 3));
  });
  deltas.set([0.5, -1, 30, -0.7]);
  const decoded = decodeBoxes(anchors, deltas);
  peer.decoded?.forEach((edge, i) => expect(decoded[i]).toBeCloseTo(edge, 2));
}
