import { type MaskStack, resizeMasks, resizeMasksInChunks } from '@maskline/resize-chunked';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import torchvision from './fixtures/torchvision.json';

type Layout = MaskStack['layout'];

function stackOf(layout: Layout, [n, h, w]: number[], value: (mask: number, y: number, x: number) => number) {
  const data = Int32Array.from({ length: n * h * w }, (_, i) =>
    layout === 'nhw'
      ? value(Math.floor(i / (h * w)), Math.floor(i / w) % h, i % w)
      : value(i % n, Math.floor(i / (n * w)), Math.floor(i / n) % w),
  );
  return { data, dims: layout === 'nhw' ? [n, h, w] : [h, w, n], layout };
}

const unique = (mask: number, y: number, x: number) => mask * 10_000 + y * 100 + x;

/** The last source pixel that starts at or before the output pixel's centre. */
function under(i: number, from: number, to: number): number {
  let pixel = 0;
  while ((pixel + 1) * 2 * to <= (2 * i + 1) * from) pixel++;
  return pixel;
}

function expectResized(layout: Layout, [n, h, w]: number[], height: number, width: number, perChunk: number) {
  const stack = stackOf(layout, [n, h, w], unique);
  const expected = (first: number, depth: number) =>
    stackOf(layout, [depth, height, width], (m, y, x) => unique(first + m, under(y, h, height), under(x, w, width)));
  const expectSame = (actual: MaskStack<Int32Array>, wanted: MaskStack<Int32Array>) => {
    expect([actual.dims, actual.layout]).toEqual([wanted.dims, wanted.layout]);
    expect(Buffer.from(actual.data.buffer).equals(Buffer.from(wanted.data.buffer))).toBe(true);
  };
  const size = { width, height };
  expectSame(resizeMasks(stack, { size }), expected(0, n));
  const chunks = [...resizeMasksInChunks(stack, { size, maxBytes: perChunk * width * height * 4 + 3 })];
  expect(chunks).toHaveLength(Math.ceil(n / perChunk));
  for (const [i, chunk] of chunks.entries()) {
    expect(chunk.first).toBe(i * perChunk);
    expectSame(chunk, expected(chunk.first, Math.min(perChunk, n - chunk.first)));
  }
}

it.each(['nhw', 'hwn'] as const)('resizes %s stacks of 0, 513 and 5,000 masks, whole and in chunks', (layout) => {
  for (const depth of [0, 513, 5000]) expectResized(layout, [depth, 6, 9], 8, 5, 500);
});

it('agrees with a plain reference at any size', () => {
  const side = fc.integer({ min: 1, max: 14 });
  const layout = fc.constantFrom<Layout>('nhw', 'hwn');
  fc.assert(fc.property(layout, fc.tuple(side, side, side), side, side, side, expectResized), { seed: 1 });
});

it("equals torchvision's nearest-exact", () => {
  for (const { width, height, size, expected } of torchvision.maskStack) {
    const stack = stackOf('nhw', [1, height, width], (_, y, x) => y * width + x + 1);
    expect([...resizeMasks(stack, { size }).data]).toEqual(expected);
  }
});

it('keeps the type and the values', () => {
  const data = Float32Array.of(0.25, 0.5);
  const resized = resizeMasks({ data, dims: [1, 1, 2], layout: 'nhw' }, { size: { width: 4, height: 1 } });
  expect(resized.data).toEqual(Float32Array.of(0.25, 0.25, 0.5, 0.5));
});

it('names the sample and the way out', () => {
  const source = { file: 'cells.png', imageId: 12 };
  const stack = stackOf('nhw', [3, 2, 2], unique);
  expect(() => resizeMasks({ ...stack, dims: [4, 2, 2] }, { size: 4, source })).toThrow(
    '4 masks of 2x2 have 16 values, but 12 were given (cells.png, image 12)',
  );
  expect(() => resizeMasks(stack, { size: 60_000, source })).toThrow(/use resizeMasksInChunks.*cells.png, image 12/);
  expect(() => resizeMasksInChunks(stack, { size: 4, maxBytes: 63 })).toThrow(/64 bytes, but `maxBytes` is 63/);
  expect(() => resizeMasks({ ...stack, layout: 'chw' as never }, { size: 4 })).toThrow(/nhw or hwn/);
});
