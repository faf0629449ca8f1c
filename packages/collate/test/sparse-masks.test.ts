import { collator } from '@maskline/collate';
import { createSample } from '@maskline/core';
import { expect, it } from 'vitest';

const rectangle = (x1, y1, x2, y2) => [[x1, y1, x2, y1, x2, y2, x1, y2]];
const sampleOf = (width, height, instances) =>
  createSample({ picture: { kind: 'raw', width, height, data: new Uint8Array(3 * width * height) }, instances });

// The first mask is larger than its box.
const samples = [
  sampleOf(10, 4, [{ label: 0, box: [3, 1, 4, 2], shape: rectangle(2, 1, 9, 3) }]),
  sampleOf(4, 6, [{ label: 0, shape: rectangle(0, 4, 4, 6) }]),
];

it.each([
  [{ masks: 'dense' }, [10, 30, 100, 120]],
  [{ masks: 'bits' }, [2, 6, 20, 24]],
  [{ masks: 'dense', maskStride: 2 }, [0, 5, 25, 30]],
] as const)('tells a sparse allocator exactly the rows that it paints, with %j', async (options, expected) => {
  const batches = collator(options);
  const prepared = await Promise.all(samples.map((sample) => batches.prepare(sample)));
  const told = [];
  const sparse = (_name, length, written) => (told.push(...written), new Uint8Array(length));
  const batch = await batches.assemble(
    prepared,
    Object.assign((_name, length) => new Uint8Array(length), { sparse }),
  );
  expect(told).toEqual(expected);
  const outside = (at) => !(at >= told[0] && at < told[1]) && !(at >= told[2] && at < told[3]);
  expect((batch.masks ?? batch.maskBits)!.data.some((byte, at) => byte !== 0 && outside(at))).toBe(false);
});
