import { decode, decodeSample, encodeImage, render, sampleFromBytes } from '@maskline/pixels';
import { expect, it } from 'vitest';
import { noise } from './render-support.js';

const jpegs = await Promise.all([1, 2, 3].map((seed) => encodeImage(noise(40, 30, seed), { format: 'jpeg' })));
const expected = await render(await sampleFromBytes(jpegs[0]));

/** Decodes enough other images to overwrite all memory that is free for reuse. */
async function decodeOthers() {
  for (let i = 0; i < 8; i++) await decodeSample(await sampleFromBytes(jpegs[1 + (i % 2)]));
}

it('reuses the memory of a finished sample, and decodes that sample again if it is rendered again', async () => {
  const [first, second] = await Promise.all([sampleFromBytes(jpegs[0]), sampleFromBytes(jpegs[1])]);
  (await decodeSample(first))();
  await decodeSample(second);
  const afterOneDecode = first.context.tally.milliseconds.decode;
  expect(await render(first)).toEqual(expected);
  expect(first.context.tally.milliseconds.decode).toBeGreaterThan(afterOneDecode);
});

it('keeps the pixels while another view needs them, however often the first is finished', async () => {
  const sample = await sampleFromBytes(jpegs[0]);
  const [finishFirst] = await Promise.all([decodeSample(sample), decodeSample({ ...sample })]);
  const afterOneDecode = sample.context.tally.milliseconds.decode;
  finishFirst();
  finishFirst();
  await decodeOthers();
  expect(await render(sample)).toEqual(expected);
  expect(sample.context.tally.milliseconds.decode).toBe(afterOneDecode);
});

it.each(['before', 'after'])(
  'never overwrites pixels that decode gave out %s the sample was finished',
  async (when) => {
    const sample = await sampleFromBytes(jpegs[0]);
    const finish = await decodeSample(sample);
    if (when === 'after') finish();
    const { data } = await decode(sample.source.picture);
    finish();
    await decodeOthers();
    expect(data).toEqual(expected.data);
  },
);
