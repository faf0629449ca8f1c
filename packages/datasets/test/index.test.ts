import { once } from 'node:events';
import { serialize } from 'node:v8';
import { Worker } from 'node:worker_threads';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { HeapReader, HeapWriter } from '../dist/store/heap.js';
import { cocoText, errorOf, openText, samplesOf, SQUARE } from './support.js';

const WORKER = `
  const { parentPort, workerData } = require('node:worker_threads');
  import(workerData.module).then(({ attachDataset }) => {
    const dataset = attachDataset(workerData.data);
    const { instances } = dataset.get(0);
    workerData.data.labels[0] = 77;
    try { dataset.get(1); } catch ({ code, imageId }) { parentPort.postMessage({ instances, code, imageId }); }
  });`;

describe('the index', () => {
  it('gives back every double exactly', () => {
    const decimals = fc.tuple(fc.integer(), fc.integer({ min: 0, max: 8 })).map(([n, power]) => n / 10 ** power);
    const hundredths = fc.integer({ min: -99_999, max: 99_999 }).map((n) => n / 100);
    const kinds = [decimals, hundredths, fc.float({ noNaN: true }), fc.double({ noNaN: true })];
    const lists = fc.oneof(...kinds.map((kind) => fc.array(kind, { maxLength: 300, size: 'max' })));
    fc.assert(
      fc.property(fc.array(lists, { maxLength: 30, size: 'max' }), (records) => {
        const writer = new HeapWriter();
        const addresses = records.map((values) => (writer.numbers(values), writer.commit()));
        const reader = new HeapReader(writer.blocks);
        return records.every((values, record) => {
          const read = reader.seek(addresses[record]).numbers();
          return read.length === values.length && read.every((value, i) => value === values[i]);
        });
      }),
      { seed: 4, numRuns: 100 },
    );
  });

  it('is the same memory in a worker, errors included', async () => {
    const dataset = await openText(cocoText([{ segmentation: [SQUARE] }, { image_id: 2, bbox: [1] }], [{}, {}]));
    const { instances } = dataset.get(0);
    const worker = new Worker(WORKER, { eval: true, workerData: dataset.shared });
    expect((await once(worker, 'message'))[0]).toEqual({ instances, code: 'BAD_BOX', imageId: 2 });
    expect(dataset.summary(0).labels).toEqual([77]);
  });

  it('sends a worker no more for a large dataset than for a small one', async () => {
    const copiedBytes = async (count: number) => {
      const annotations = Array.from({ length: count }, (_, i) => ({ image_id: i + 1, segmentation: [SQUARE] }));
      const dataset = await openText(cocoText(annotations, Array(count).fill({})));
      expect(samplesOf(dataset).every(({ instances }, i) => instances[0].id === i + 1)).toBe(true);
      const { stated, ...index } = dataset.shared?.data as { stated: object };
      const parts = [...Object.values(index), ...Object.values(stated)].flat();
      return serialize(parts.filter((part) => !((part?.buffer ?? part) instanceof SharedArrayBuffer))).length;
    };
    expect(await copiedBytes(20_000)).toBeLessThan((await copiedBytes(2)) + 16);
  });

  it('has a fingerprint that follows the content and the options, not the place or the layout', async () => {
    const text = cocoText([{ segmentation: [SQUARE] }, { image_id: 2, bbox: [1] }], [{}, {}]);
    const print = async (...args: Parameters<typeof openText>) => (await openText(...args)).fingerprint;
    const reversed = Object.fromEntries(Object.entries(JSON.parse(text)).reverse());
    expect(await print(JSON.stringify(reversed, null, 2))).toBe(await print(text));
    const different = [
      await print(text),
      await print(text.replace('4,4', '4,4.01')),
      await print(text.replace('"cat"', '"dog"')),
      await print(text.replace('"image_id":1', '"image_id":2')),
      await print(text, { exif: 'ignore' }),
      await print(text, { ignoreMasks: true }),
    ];
    expect(new Set(different).size).toBe(different.length);
  });

  it.each([-1, 1, 0.5])('refuses the index %d', async (index) => {
    const dataset = await openText(cocoText([{}]));
    expect(await errorOf(() => dataset.get(index))).toMatchObject({ code: 'BAD_OPTION', kind: 'usage' });
  });
});
