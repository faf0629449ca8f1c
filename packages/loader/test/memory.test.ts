import { createHash } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { readSome, runScript, toyDataset, toyLoader } from './support/toys.js';

const collate = { bytes: 256 * 1024 };

describe('buffers', () => {
  it.each([0, 1])('stay as they are until released, and are empty after (%i workers)', async (workers) => {
    const loader = toyLoader({ workers, collate, epochs: 3 });
    const first = (await loader.read())!;
    const copy = Buffer.from(first.images.data);
    for (let more = 0; more < 5; more++) (await loader.read())!.release();
    await readSome(loader, 5);
    await loader.close();
    expect(copy.equals(first.images.data as Uint8Array)).toBe(true);
    first.release();
    first.release();
    expect(first.images.data.length).toBe(0);
  });

  it.each([0, 1, 3])('are allocated a bounded number of times when released (%i workers)', async (workers) => {
    const loader = toyLoader({ dataset: toyDataset(500), batchSize: 1, workers, collate });
    let fresh = 0;
    for await (const batch of loader) {
      fresh += batch.extra.notes.data[1];
      batch.release();
    }
    // The deepest queue, the caller's batch, and two spares in each worker.
    expect(fresh).toBeLessThanOrEqual(2 * workers + 1 + 1 + 2 * workers);
    expect(fresh).toBeGreaterThan(0);
  });
});

describe('shared buffers', () => {
  const options = { dataset: toyDataset(200), batchSize: 1, workers: 2, collate };

  it('hold the same bytes, are reused, and leave a released batch empty', async () => {
    const digests = async (sharedBuffers: boolean) => {
      const seen = [];
      let fresh = 0;
      for await (const batch of toyLoader({ ...options, sharedBuffers })) {
        expect(batch.images.data.buffer instanceof SharedArrayBuffer).toBe(sharedBuffers);
        seen.push(createHash('sha1').update(batch.images.data).digest('hex'));
        fresh += batch.extra.notes.data[1];
        batch.release();
        batch.release();
        expect(batch.images.data.length).toBe(0);
      }
      expect(fresh).toBeLessThanOrEqual(10);
      return seen;
    };
    expect(await digests(true)).toEqual(await digests(false));
  });

  it('are never overwritten before release, and give way to ordinary ones for a caller who keeps batches', async () => {
    const kept = [];
    for await (const { images } of toyLoader({ ...options, sharedBuffers: true })) {
      kept.push({ data: images.data, copy: Buffer.from(images.data) });
    }
    expect(kept.every(({ data, copy }) => copy.equals(data))).toBe(true);
    expect(kept.filter(({ data }) => data.buffer instanceof SharedArrayBuffer).length).toBeLessThan(16);
  });
});

it('goes on sharing for a caller who forgets one batch in ten', async () => {
  const options = { dataset: toyDataset(400), batchSize: 1, workers: 2, collate, sharedBuffers: true };
  for await (const batch of toyLoader(options)) {
    expect(batch.images.data.buffer).toBeInstanceOf(SharedArrayBuffer);
    if (batch.step % 10 > 0) batch.release();
  }
});

describe('memory over 20,000 samples', () => {
  it.concurrent.each([
    [2, true],
    [2, false],
    [0, false],
  ])('is flat with %i workers and release %s', async (workers, release) => {
    // The batches total 2,500 MB. Peaks are compared, since unreleased ones come and go with the garbage collector.
    const script = `
      const loader = toyLoader({ dataset: toyDataset(2000), epochs: 10, batchSize: 8, workers: ${workers},
        collate: { bytes: 2 ** 20 } });
      const peaks = [0, 0];
      const heaps = [];
      for await (const batch of loader) {
        if (${release}) batch.release();
        const half = batch.epoch < 5 ? 0 : 1;
        peaks[half] = Math.max(peaks[half], process.memoryUsage.rss() / 2 ** 20);
        if (batch.step % 1249 === 0) (gc(), heaps.push(process.memoryUsage().heapUsed / 2 ** 20));
      }
      console.log(JSON.stringify({ peaks, heaps, samples: loader.stats().samples }));`;
    const { peaks, heaps, samples } = JSON.parse(await runScript(script, ['--expose-gc']));
    expect(samples).toBe(20_000);
    expect(peaks[1] - peaks[0]).toBeLessThan(release ? 40 : 100);
    expect(heaps[2] - heaps[1]).toBeLessThan(0.5);
  });
});
