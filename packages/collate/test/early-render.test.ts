import { collator, type CollatorOptions } from '@maskline/collate';
import { createContext, createRandom, createSample, place, scaling } from '@maskline/core';
import { createBufferPool } from '@maskline/core/engine';
import { encodeImage } from '@maskline/pixels';
import { expect, it } from 'vitest';

const [width, height] = [320, 240];
const random = createRandom(1);
const data = Uint8Array.from({ length: 3 * width * height }, () => random.integer(0, 255));
const file = await encodeImage({ kind: 'raw', width, height, data }, { format: 'jpeg' });
const normalization = { mean: [103, 116, 123], std: [57, 58, 59], order: 'bgr' } as const;

async function batchWith(options: CollatorOptions, allowance: number) {
  const batches = collator(options);
  const samples = [40, 33, 64, 21].map((side) => ({
    ...place(createSample({ picture: { kind: 'encoded', file, width, height } }), scaling(0.2), {
      width: side,
      height: 70 - side,
    }),
    normalization,
    context: createContext({ pictures: { allowance, limit: Infinity } }),
  }));
  const prepared = await Promise.all(samples.map((sample) => batches.prepare(sample)));
  const spent = (stage: string) => samples.map(({ context }) => context.tally.milliseconds[stage]);
  const [early, decoding] = [spent('render').filter(Boolean).length, spent('decode')];
  const { images } = await batches.assemble(prepared, createBufferPool().allocate);
  expect(spent('decode'), 'no second decode').toEqual(decoding);
  return { images, early };
}

it.each<CollatorOptions>([{}, { layout: 'hwc' }, { deferNormalization: true }, { reducedDecode: true }])(
  'makes the same images with no room for pictures as with plenty, given %j',
  async (options) => {
    const [roomy, tight] = [await batchWith(options, 2 ** 26), await batchWith(options, 1)];
    expect([roomy.early, tight.early]).toEqual([0, 3]);
    expect(tight.images).toEqual(roomy.images);
  },
);
