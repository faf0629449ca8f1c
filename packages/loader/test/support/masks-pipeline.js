import { definePipeline, createRandom } from '@maskline/core';
import { identity } from 'rxjs';
import { toyCollator } from './toy-pipeline.js';

/** A tensor whose size varies by image, and a few ranges of it. */
export function masksOf(imageId) {
  const random = createRandom('masks', imageId);
  const length = random.pick([0, 1000, 70_000, 200_000, 300_000 + 5000 * imageId]);
  const written = Array.from({ length: 6 }, () => random.integer(0, length)).sort((a, b) => a - b);
  const paint = (data) => [0, 2, 4].reduce((bytes, i) => bytes.fill(1, written[i], written[i + 1]), data);
  return { length, written, paint };
}

const collate = {
  ...toyCollator(),
  async assemble(samples, allocate) {
    const { imageId } = samples[0].source;
    const { length, written, paint } = masksOf(imageId);
    // Now and then the same buffer is taken the ordinary way, and filled without notice.
    const sparse = imageId % 7 === 6 ? undefined : allocate.sparse;
    const data = paint(sparse?.('masks', length, written) ?? allocate('masks', length, true));
    const batch = await toyCollator().assemble(samples, allocate);
    return { ...batch, masks: { type: 'uint8', data, dims: [length] } };
  },
};

export default definePipeline(() => ({ transforms: identity, collate }));
