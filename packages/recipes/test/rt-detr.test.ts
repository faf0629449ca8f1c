import { loadRecipe } from '@maskline/recipes';
import { expect, it } from 'vitest';
import { load } from './support.js';

const bytesOf = ({ data }) => Buffer.from(data.slice().buffer);

it("draws from the original's sizes", async () => {
  const sizes = [480, 512, 544, 576, 608, 640, 640, 640, 672, 704, 736, 768, 800];
  expect((await loadRecipe('rt-detr')).steps().train[0].steps).toContainEqual(
    expect.objectContaining({ use: 'resizePerBatch', sizes }),
  );
});

it('gives each batch one size without padding, and then ends as evaluation does', async () => {
  const options = { size: 64, range: [0.5, 1.5], plainFrom: 3, flip: 0 };
  const settings = { options, batchSize: 2, shuffle: false };
  const plain = [];
  for await (const { images } of load('rt-detr', { ...settings, evaluation: true })) plain.push(bytesOf(images));

  const sides = new Set();
  let last = 0;
  for await (const { images, sizes, epoch } of load('rt-detr', { ...settings, epochs: 4 })) {
    const side = images.dims[2];
    expect([images.dims[3], ...sizes.data]).toEqual(Array(5).fill(side));
    sides.add(side);
    if (epoch === 3) expect(bytesOf(images).equals(plain[last++])).toBe(true);
  }
  expect([sides, last]).toEqual([new Set([32, 64, 96]), 4]);
});
