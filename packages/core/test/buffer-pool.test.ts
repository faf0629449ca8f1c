import { createBufferPool, releasable } from '@maskline/core';
import { expect, it } from 'vitest';

const BYTES = 1 << 17;

function batchFrom(pool, zeroed: boolean) {
  const masks = { type: 'uint8', data: pool.allocate('masks', BYTES, zeroed), dims: [BYTES] };
  return releasable({ masks, labels: { type: 'int32', data: Int32Array.of(5), dims: [1] }, extra: {} }, pool.recycle);
}

it('reuses a released buffer, and empties the views that were kept', () => {
  const pool = createBufferPool();
  const first = batchFrom(pool, false);
  const kept = first.masks.data.fill(9).subarray(4);
  first.release();
  first.release();
  expect([kept.length, first.labels.data[0]]).toEqual([0, 5]);
  expect(batchFrom(pool, false).masks.data[0]).toBe(9);
  expect(batchFrom(pool, false).masks.data[0]).toBe(0);
});

it('clears whatever the last owner wrote', () => {
  const pool = createBufferPool();
  const first = batchFrom(pool, true);
  first.masks.data.fill(9);
  first.release();
  expect(batchFrom(pool, true).masks.data.some(Boolean)).toBe(false);
});
