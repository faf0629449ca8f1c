import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { createSample, place } from '@maskline/core';
import { decode, decodeIndexMap, inspectImage, readPicture, render } from '@maskline/pixels';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { blamingFile } from '../dist/node/sharp-errors.js';
import { thread } from '../dist/this-thread.js';
import { decodeFile, fixture, pillow, summarize } from './decode-support.js';

const fault = (code: string) => Object.assign(new Error(`${code}: injected`), { code });
const failToAllocate = () => {
  throw new RangeError('Array buffer allocation failed');
};
const LASTING = { code: 'SYSTEM_FAULT', kind: 'run' };

describe('with no pause between tries', () => {
  const { setTimeout } = globalThis;
  beforeEach(() => void vi.spyOn(globalThis, 'setTimeout').mockImplementation((next) => setTimeout(next, 0)));
  afterEach(() => void vi.restoreAllMocks());

  it.each(['EMFILE', 'ENFILE', 'ENOMEM', 'EIO', 'ESTALE'])('%s is outlasted, or ends the run', async (code) => {
    const file = fixture('indices-8.png');
    const picture = await readPicture(file);
    for (const read of [() => inspectImage(file), () => decode({ ...picture }), () => decodeIndexMap(file)]) {
      const sound = await read();
      const open = vi.spyOn(thread.platform, 'open');
      open.mockRejectedValueOnce(fault(code)).mockRejectedValueOnce(fault(code));
      expect(await read()).toEqual(sound);
      open.mockClear().mockRejectedValue(fault(code));
      await expect(read()).rejects.toMatchObject({ ...LASTING, file, cause: { code } });
      expect(open).toHaveBeenCalledTimes(6);
      open.mockRestore();
    }
  });

  // Nothing is mapped at the start of a process's memory, so reading it is a real EIO.
  it.runIf(process.platform === 'linux')('a read that the system fails is no bad file', async () => {
    await expect(inspectImage('/proc/self/mem')).rejects.toMatchObject({ ...LASTING, cause: { code: 'EIO' } });
  });

  it.each(['baseline-444.jpg', 'rgb.bmp'])('a failed allocation for %s is tried again', async (name) => {
    const take = vi.spyOn(thread.pool, 'takeNew');
    const bytes = readFileSync(fixture(name));
    take.mockImplementationOnce(failToAllocate);
    expect(summarize(await decodeFile(bytes))).toEqual(pillow.pixels[name]);
    take.mockImplementation(failToAllocate);
    await expect(decodeFile(bytes)).rejects.toMatchObject(LASTING);
  });

  it('a failed allocation in a render is tried again', async () => {
    const picture = { kind: 'raw', width: 2, height: 1, data: Uint8Array.of(1, 2, 3, 4, 5, 6) } as const;
    const turned = place(createSample({ picture }), [0, 1, 0, 1, 0, 0], { width: 1, height: 2 });
    const allocate = vi.spyOn(thread.platform.memory, 'allocate').mockImplementationOnce(failToAllocate);
    expect((await render(turned)).data).toEqual(picture.data);
    // The output, in vain and again, and the turned copy.
    expect(allocate).toHaveBeenCalledTimes(3);
  });
});

it.each([
  ['vips_tracked: out of memory -- size == 36MB', 'ENOMEM'],
  ['VipsJpeg: Insufficient memory (case 4)', 'ENOMEM'],
  ['tiff2vips: read error\ntiff2vips: No space for strip buffer', 'ENOMEM'],
  ['glib: Error creating thread: Resource temporarily unavailable', 'ENOMEM'],
  ['unix error: Too many open files', 'EMFILE'],
  ['pngload_buffer: libspng read error', 'BROKEN_IMAGE'],
])('takes "%s" from libvips for %s', async (text, code) => {
  await expect(blamingFile('png', () => Promise.reject(new Error(text)))).rejects.toMatchObject({ code });
});

it('does not blame a file that libvips fails once', async () => {
  const work = vi.fn().mockRejectedValueOnce(new Error('Unknown error')).mockResolvedValue('pixels');
  expect(await blamingFile('png', work)).toBe('pixels');
});

it.runIf(process.platform !== 'win32')('loads sharp and the kernels once descriptors are free again', async () => {
  const script = `
    import { closeSync, openSync, readFileSync } from 'node:fs';
    import { createSample } from '@maskline/core';
    import { readPicture, render } from '@maskline/pixels';
    const files = process.argv.slice(1).flatMap((path) => [path, readFileSync(path)]);
    const held = [];
    try { for (;;) held.push(openSync(process.execPath, 'r')); } catch {}
    setTimeout(() => held.forEach((descriptor) => closeSync(descriptor)), 15);
    const pictures = await Promise.all(files.map(async (file) => render(createSample({ picture: await readPicture(file) }))));
    console.log(pictures.map(({ width }) => width).join());`;
  const names = ['alpha.png', 'baseline-444.jpg'];
  const command = [process.execPath, '--input-type=module', '-e', script, ...names.map(fixture)];
  const limited = ['-c', 'ulimit -n 200 && exec "$@"', 'sh', ...command];
  const { stdout } = await promisify(execFile)('sh', limited, { cwd: import.meta.dirname });
  expect(stdout.trim()).toBe(names.flatMap((name) => Array(2).fill(pillow.pixels[name].width)).join());
});
