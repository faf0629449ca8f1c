import { fillMask, type InstanceInput } from '@maskline/core';
import { fillBox, fromBitmap, runsArea, runsBox } from '@maskline/masks';
import { render } from '@maskline/pixels';
import { letterbox, pad, resize, resizeShortestEdge } from '@maskline/resize-chunked';
import { describe, expect, it } from 'vitest';
import {
  greySample,
  gridOf,
  levelsOf,
  rectangle,
  resultOf,
  unreadSample,
} from '../../../test/support/small-samples.js';
import torchvision from './fixtures/torchvision.json';

const sizeAfter = async (width: number, height: number, step: Parameters<typeof resultOf>[1], seed = 1) => {
  const result = await resultOf(unreadSample(width, height), step, seed);
  return [result.width, result.height];
};

describe('resize', () => {
  it('enlarges a row without shifting it', async () => {
    const row = greySample(6, 1, (x) => [0, 0, 200, 200, 0, 0][x]);
    const result = await resultOf(row, resize({ size: { width: 12, height: 1 } }));
    expect(levelsOf(await render(result))).toEqual([0, 0, 0, 50, 150, 200, 200, 150, 50, 0, 0, 0]);
  });

  it('averages when shrinking, unless antialias is off', async () => {
    const row = greySample(9, 1, (x) => (x % 3 === 1 ? 180 : 0));
    const middle = async (antialias?: boolean) =>
      levelsOf(await render(await resultOf(row, resize({ size: { width: 3, height: 1 }, antialias }))))[1];
    expect([await middle(), await middle(false)]).toEqual([60, 180]);
  });

  it('samples masks at pixel centres, and counts those that it erases', async () => {
    const size = { width: 9, height: 1 };
    const columns = Array.from({ length: 9 }, (_, x) => ({ label: x, shape: fillBox([x, 0, x + 1, 1], size) }));
    const result = await resultOf(unreadSample(9, 1, columns), resize({ size: { width: 3, height: 1 } }));
    expect(result.instances.map(({ label }, i) => [label, ...gridOf(result, i)])).toEqual([
      [1, '#..'],
      [4, '.#.'],
      [7, '..#'],
    ]);
    expect(result.context.tally.droppedInstances).toEqual({ 'empty-mask': 6 });
  });

  it('breaks ties from 640 to 550 as integers do', async () => {
    const stripes = Uint8Array.from({ length: 640 }, (_, x) => x % 2);
    const sample = unreadSample(640, 1, [{ label: 0, shape: fromBitmap(stripes, { width: 640, height: 1 }) }]);
    const expected = Array.from({ length: 550 }, (_, i) => '.#'[Math.floor(((2 * i + 1) * 640) / 1100) % 2]);
    expect(gridOf(await resultOf(sample, resize({ size: { width: 550, height: 1 } })), 0)).toEqual([expected.join('')]);
  });

  it.each([513, 5000])('resizes %i instances, each to its own place', async (count) => {
    const size = { width: 400, height: 200 };
    const cell = (i: number, w: number, h: number) =>
      [(i % 100) * w, Math.floor(i / 100) * h, ((i % 100) + 1) * w, (Math.floor(i / 100) + 1) * h] as const;
    const instances = Array.from({ length: count }, (_, i): InstanceInput => {
      return { label: i, shape: i % 2 ? rectangle(cell(i, 4, 4)) : fillBox(cell(i, 4, 4), size) };
    });
    const result = await resultOf(unreadSample(400, 200, instances), resize({ size: { width: 700, height: 150 } }));
    const seen = result.instances.map(({ label, box, mask }) => {
      const runs = fillMask(mask!, result);
      return [label, box, runsBox(runs), runsArea(runs)];
    });
    expect(seen).toEqual(instances.map((_, i) => [i, cell(i, 7, 3), cell(i, 7, 3), 21]));
  });
});

describe('resizeShortestEdge', () => {
  it.each([
    [480, [1067, 800], [1066, 800], [1066, 800]],
    [360, [1333, 750], [1333, 749], [1333, 750]],
    [200, [1333, 417], [1333, 416], [1334, 417]],
    [145, [1333, 302], [1333, 302], [1332, 302]],
  ])('rounds 640x%i as each peer does', async (height, ...expected) => {
    for (const [i, rounding] of (['detectron2', 'torchvision', 'detr'] as const).entries()) {
      const step = resizeShortestEdge({ size: 800, maxSize: 1333, rounding });
      expect(await sizeAfter(640, height, step)).toEqual(expected[i]);
      expect(await sizeAfter(height, 640, step)).toEqual(expected[i].toReversed());
    }
  });

  it("gives torchvision's sizes", async () => {
    const step = resizeShortestEdge({ size: 800, maxSize: 1333, rounding: 'torchvision' });
    for (const { width, height, expected } of torchvision.shortestEdge) {
      expect(await sizeAfter(width, height, step)).toEqual(expected);
    }
  });

  it('draws from a list', async () => {
    const step = resizeShortestEdge({ size: [10, 20, 30] });
    const sizes = await Promise.all(Array.from({ length: 40 }, (_, seed) => sizeAfter(100, 50, step, seed)));
    expect(new Set(sizes.map(String))).toEqual(new Set(['20,10', '40,20', '60,30']));
  });

  it.each(['detectron2', 'torchvision', 'detr'] as const)('leaves a sliver a pixel (%s)', async (rounding) => {
    expect(await sizeAfter(4096, 1, resizeShortestEdge({ size: 80, maxSize: 128, rounding }))).toEqual([128, 1]);
  });
});

describe('letterbox and pad', () => {
  const boxAfter = async (width: number, height: number, step: Parameters<typeof resultOf>[1]) => {
    const result = await resultOf(unreadSample(width, height, [{ label: 0, box: [0, 0, width, height] }]), step);
    return [result.width, result.height, ...result.instances[0].box.map((side) => +side.toFixed(6))];
  };

  it.each([
    [1280, 853, letterbox({ size: 640 }), [640, 640, 0, 107, 640, 533]],
    [1280, 853, letterbox({ size: 640, center: false }), [640, 640, 0, 0, 640, 426]],
    [1280, 853, letterbox({ size: 640, stride: 32 }), [640, 448, 0, 11, 640, 437]],
    [100, 51, letterbox({ size: 200, enlarge: false }), [200, 200, 50, 74, 150, 125]],
    [10, 40, pad({ size: 20 }), [20, 40, 0, 0, 10, 40]],
    [33, 32, pad({ stride: 32, center: true }), [64, 32, 15, 0, 48, 32]],
    [10, 10, pad({ border: { left: 2, bottom: 3 } }), [12, 13, 2, 0, 12, 10]],
  ])('places %ix%i (%#)', async (width, height, step, expected) => {
    expect(await boxAfter(width, height, step)).toEqual(expected);
  });

  it('fills the bars', async () => {
    const white = greySample(2, 1, () => 255);
    const result = await resultOf(white, letterbox({ size: { width: 2, height: 3 } }));
    expect(levelsOf(await render(result))).toEqual([114, 114, 255, 255, 114, 114]);
  });
});

it.each([
  [() => resize({ size: [3, 4] as never }), /resize: size must be a positive integer or \{ width, height \}/],
  [() => resize(550 as never), /size must be/],
  [() => resize({ size: 5, antialias: 'no' as never }), /antialias must be one of true, false/],
  [() => resizeShortestEdge({ size: [] }), /at least one/],
  [() => resizeShortestEdge({ size: 800, max_size: 1333 } as never), /unknown option max_size/],
  [() => letterbox({ size: 64, fill: 300 }), /fill must be/],
  [() => pad({}), /size, stride or border/],
  [() => pad({ border: -1 }), /border must be/],
])('refuses bad options when the operator is made (%#)', (make, message) => {
  expect(make).toThrow(message);
});
