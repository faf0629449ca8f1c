import { setImmediate } from 'node:timers/promises';
import { collate, toBatches } from '@maskline/collate';
import { type BatchHook, createSample, type Sample, tensorsOf } from '@maskline/core';
import { concat, finalize, firstValueFrom, from, NEVER, throwError, toArray } from 'rxjs';
import { describe, expect, it } from 'vitest';

const samples = Array.from({ length: 7 }, (_, imageId) =>
  createSample({ imageId, picture: { kind: 'raw', width: 2, height: 1, data: new Uint8Array(6).fill(imageId) } }),
);

describe('toBatches', () => {
  it("gives collate's batches, each only when it is asked for", async () => {
    let made = 0;
    const counting: BatchHook = () => (made++, {});
    const got = [];
    for await (const batch of toBatches(from(samples), { batchSize: 3, hooks: [counting] })) {
      await setImmediate();
      expect(made).toBe(got.push(tensorsOf(batch)));
    }
    const expected = await firstValueFrom(from(samples).pipe(collate({ batchSize: 3 }), toArray()));
    expect(got).toEqual(expected.map(tensorsOf));
  });

  it('reads an iterable no further than the batch', async () => {
    const unread = [...samples];
    function* reading(): Generator<Sample> {
      while (unread.length > 0) yield unread.shift()!;
    }
    await toBatches(reading(), { batchSize: 2 })[Symbol.asyncIterator]().next();
    expect(unread.length).toBe(5);
  });

  it('unsubscribes when the loop is left', async () => {
    let hasEnded = false;
    const endless = concat(samples, NEVER).pipe(finalize(() => (hasEnded = true)));
    for await (const batch of toBatches(endless, { batchSize: 2 })) if (batch.imageIds.includes(2)) break;
    expect(hasEnded).toBe(true);
  });

  it('throws after the full batches that came before an error', async () => {
    const ids: unknown[] = [];
    const failing = concat(
      samples,
      throwError(() => new Error('no more')),
    );
    const loop = async () => {
      for await (const { imageIds } of toBatches(failing, { batchSize: 3 })) ids.push(...imageIds);
    };
    await expect(loop()).rejects.toThrow('no more');
    expect(ids).toEqual([0, 1, 2, 3, 4, 5]);
  });
});
