import type { BatchData } from '@maskline/core';
import { expect } from 'vitest';

/** For a batch with xyxy boxes and masks as runs: shapes agree, boxes lie inside their image, and no mask is empty. */
export function expectValidBatch({ images, sizes, offsets, boxes, labels, maskOffsets }: BatchData) {
  const count = offsets.data[images.dims[0]];
  expect([boxes.dims, labels.dims, maskOffsets?.dims]).toEqual([[count, 4], [count], [count + 1]]);
  for (let image = 0; image < images.dims[0]; image++) {
    const [height, width] = sizes.data.subarray(2 * image);
    for (let n = offsets.data[image]; n < offsets.data[image + 1]; n++) {
      const [x1, y1, x2, y2] = boxes.data.subarray(4 * n);
      expect(0 <= x1 && x1 < x2 && x2 <= width && 0 <= y1 && y1 < y2 && y2 <= height, `box ${n}`).toBe(true);
      expect(maskOffsets!.data[n + 1] - maskOffsets!.data[n]).toBeGreaterThan(1);
    }
  }
}
