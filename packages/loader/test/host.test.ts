import { describe, expect, it, vi } from 'vitest';
import { contentOf, readSome, toyLoader } from './support/toys.js';

const module = new URL('./support/toy-host.js', import.meta.url).href;

describe('a host', () => {
  it.each([0, 1])('wraps the collator, and leaves checkpoints as they are (%i workers)', async (workers) => {
    const [plain, hosted] = [toyLoader(), toyLoader({ workers, host: { module, data: { mark: 7 } } })];
    const batch = (await hosted.read())!;
    expect(batch).toHaveProperty('mark', 7);
    expect([contentOf(batch)]).toEqual(await readSome(plain, 1));
    expect(hosted.checkpoint()).toEqual(plain.checkpoint());
    await Promise.all([plain.close(), hosted.close()]);
  });

  it('gets back the batches that a seek discards', async () => {
    const discard = vi.fn();
    const loader = toyLoader({ prefetch: 2, host: { module, data: { mark: 7 }, discard } });
    await loader.read();
    await vi.waitFor(
      async () => {
        await loader.seek(0);
        await readSome(loader, 2);
        expect(discard).toHaveBeenCalledWith(expect.objectContaining({ mark: 7 }));
      },
      { timeout: 20_000 },
    );
    await loader.close();
  });

  it('is named when it cannot be loaded', async () => {
    await expect(toyLoader({ host: { module: 'absent.js' } }).ready()).rejects.toMatchObject({ file: 'absent.js' });
    expect(() => toyLoader({ host: {} as never })).toThrow(/host must be/);
  });
});
