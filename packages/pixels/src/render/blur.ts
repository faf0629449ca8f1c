import { expectBetween, expectNoOtherOptions, type RawPicture } from '@maskline/core';
import { expectWindowSize, reflect } from '../filter/window.js';
import { thread } from '../this-thread.js';
import { withSlack } from './heap.js';
import type { Kernels } from './kernels.js';

export interface GaussianBlurOptions {
  /** The kernel's side: odd, up to 255. */
  readonly size: number;
  readonly sigma: number;
}

function gaussianWeights(size: number, sigma: number): Float64Array {
  const bell = Float64Array.from({ length: size }, (_, tap) => Math.exp(-0.5 * ((tap - (size >> 1)) / sigma) ** 2));
  const total = bell.reduce((sum, weight) => sum + weight);
  // Tiny weights would make denormal floats, which are very slow.
  return bell.map((weight) => (weight < 1e-12 ? 0 : weight / total));
}

/** out = the weighted sum of an odd number of planes. */
function sumPlanes(kernels: Kernels, out: number, count: number, planes: Int32Array, weights: Float64Array): void {
  if (weights.length === 1) return void kernels.sumOne(out, count, 0, planes[0], weights[0]);
  kernels.sumThree(out, count, planes[0], weights[0], planes[1], weights[1], planes[2], weights[2]);
  for (let tap = 3; tap < weights.length; tap += 2) {
    kernels.addTwo(out, count, planes[tap], weights[tap], planes[tap + 1], weights[tap + 1]);
  }
}

/** A blurred copy, with reflected edges as in torchvision and OpenCV. */
export function gaussianBlur(picture: RawPicture, { size, sigma, ...unknown }: GaussianBlurOptions): RawPicture {
  expectNoOtherOptions('gaussianBlur', unknown);
  expectWindowSize('gaussianBlur', size);
  expectBetween('gaussianBlur', 'sigma', sigma, 1e-6, Infinity);
  const { width, height } = picture;
  const weights = gaussianWeights(size, sigma);
  const radius = size >> 1;
  const values = 3 * width;
  const ringStride = withSlack(4 * values);

  const { heap } = thread;
  heap.reset();
  const { kernels } = heap;
  const bytes = heap.take(values);
  const ring = heap.take(size * ringStride);
  const padded = heap.take(12 * (width + 2 * radius));
  const blurred = heap.take(4 * values);
  const inner = padded + 12 * radius;
  const ringRow = (y: number): number => ring + (y % size) * ringStride;
  const reflectInto = (x: number): void => {
    const from = inner + 12 * reflect(x, width);
    heap.bytes.copyWithin(inner + 12 * x, from, from + 12);
  };
  const rows = new Int32Array(size);
  const columns = Int32Array.from({ length: size }, (_, tap) => padded + 12 * tap);
  const data = new Uint8Array(values * height);

  for (let y = 0, widened = 0; y < height; y++) {
    for (; widened < Math.min(y + radius + 1, height); widened++) {
      heap.bytes.set(picture.data.subarray(widened * values, (widened + 1) * values), bytes);
      kernels.widenBytes(ringRow(widened), values, bytes);
    }
    for (let tap = 0; tap < size; tap++) rows[tap] = ringRow(reflect(y + tap - radius, height));
    sumPlanes(kernels, inner, values, rows, weights);
    for (let beyond = 1; beyond <= radius; beyond++) {
      reflectInto(-beyond);
      reflectInto(width - 1 + beyond);
    }
    sumPlanes(kernels, blurred, values, columns, weights);
    kernels.packBytes(bytes, values, blurred);
    data.set(heap.bytes.subarray(bytes, bytes + values), y * values);
  }
  return { kind: 'raw', width, height, data };
}
