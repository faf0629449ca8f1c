import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { createRandom } from '@maskline/core';
import { RECIPE_NAMES } from '@maskline/recipes';
import { build } from 'esbuild';
import { type Browser, chromium as playwright, type Page } from 'playwright-core';
import sharp from 'sharp';
import { build as buildWithVite, createLogger } from 'vite-6';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { checkout } from '../scripts/workspaces.js';
import { jobs } from './support/release/browser-jobs.js';
import { chromium } from './support/release/chromium.js';
import { scratchFolder } from './support/release/projects.js';
import { describeShared, sharedPath } from './support/shared-data.js';
import { linearClassifier } from './support/tiny-onnx.js';

const ENTRY = join(checkout, 'test/support/release/browser-jobs.js');
const RUNTIME = join(checkout, 'node_modules/onnxruntime-web/dist');

const random = createRandom(5);
const noise = Uint8Array.from({ length: 17 * 11 * 3 }, () => random.integer(0, 255));
const scene = () => sharp(noise, { raw: { width: 17, height: 11, channels: 3 } }).resize(153, 99);
const base64 = async (image) => (await image.toBuffer()).toString('base64');
const file = await base64(scene().jpeg());

const bundlers = {
  async esbuild(folder: string) {
    const options = { entryPoints: [ENTRY], outfile: join(folder, 'jobs.js'), format: 'esm' } as const;
    return (await build({ ...options, bundle: true, platform: 'browser', logLevel: 'silent' })).warnings;
  },
  async Vite(outDir: string) {
    const warnings: string[] = [];
    const customLogger = { ...createLogger('silent'), warn: (text: string) => warnings.push(text) };
    const rollupOptions = { input: ENTRY, output: { entryFileNames: 'jobs.js' } };
    await buildWithVite({ configFile: false, root: outDir, customLogger, build: { outDir: 'out', rollupOptions } });
    return warnings;
  },
};

it('bundles decoding, a change of colour and collating within the size that the manual states', async () => {
  const contents = `export { sampleFromBytes } from '@maskline/pixels'; export { hue } from '@maskline/photometric';
    export { letterbox } from '@maskline/resize-chunked'; export { collate } from '@maskline/collate';`;
  const options = { bundle: true, minify: true, format: 'esm', platform: 'browser', write: false } as const;
  const [{ contents: code }] = (await build({ ...options, stdin: { contents, resolveDir: checkout } })).outputFiles;
  const stated = /(\d+) kB, or (\d+) kB gzipped/.exec(readFileSync(join(checkout, 'docs/browser.md'), 'utf8'))!;
  for (const [index, { length }] of [code, gzipSync(code)].entries()) {
    expect(Math.abs(length / 1000 / Number(stated[index + 1]) - 1), `${length} bytes`).toBeLessThan(0.1);
  }
});

describe.skipIf(!chromium && !process.env.CI)('in Chromium (needs it on the PATH, or MASKLINE_CHROMIUM)', () => {
  let browser: Browser;
  const pages: Record<string, Page> = {};
  const inPage = (job: string, input: object, bundler = 'Vite') =>
    pages[bundler].evaluate(([name, given]) => globalThis.jobs[name](given), [job, input] as const);
  const expectSame = async (job: string, input: object, bundler?: string) => {
    const result = await inPage(job, input, bundler);
    expect(result).toEqual(await jobs[job](input));
    return result;
  };

  beforeAll(async () => {
    browser = await playwright.launch({ executablePath: chromium });
    for (const [name, bundle] of Object.entries(bundlers)) {
      const root = scratchFolder(name);
      const folder = join(root, 'out');
      // A Node module that is left in the bundle is an error of esbuild's, and a warning of Vite's.
      expect(await bundle(name === 'Vite' ? root : folder)).toEqual([]);
      writeFileSync(join(folder, 'index.html'), '<script type="module" src="jobs.js"></script>');
      writeFileSync(join(folder, 'photo.jpg'), file, 'base64');
      const page = (pages[name] = await browser.newPage());
      // Every request is answered from these folders, so none reaches a socket.
      await page.route('**', (route) => {
        const { pathname } = new URL(route.request().url());
        const path = [folder, RUNTIME].map((each) => join(each, pathname)).find(existsSync);
        return route.fulfill(path ? { path } : { status: 404 });
      });
      await page.goto('http://localhost/index.html');
    }
  });
  afterAll(() => browser?.close());

  describe.each(Object.keys(bundlers))('bundled by %s', (bundler) => {
    it.each(bundler === 'Vite' ? RECIPE_NAMES : ['yolo'])(
      "a JPEG through %s's evaluation form gives Node's bytes",
      async (name) => {
        await expectSame('evaluate', { name, file }, bundler);
      },
    );

    it("a change of hue, a median and a tilt give Node's bytes", async () => {
      await expectSame('augment', { file }, bundler);
    });
  });

  it('feeds onnxruntime-web', async () => {
    const size = 32;
    const weights = Float32Array.from({ length: 3 * size * size * 2 }, () => random.between(-0.05, 0.05));
    const model = Buffer.from(linearClassifier([1, 3, size, size], weights, 2)).toString('base64');
    const { scores, pixels } = await inPage('classify', { file, model, size, runtime: '/ort.wasm.min.mjs' });
    const lead = pixels.reduce((sum, level, at) => sum + level * (weights[2 * at] - weights[2 * at + 1]), 0);
    expect(scores[0]).toBeCloseTo(1 / (1 + Math.exp(-lead)), 4);
  });

  it.each(['jpeg', 'png', 'webp'] as const)('leaves the orientation of a %s to the policy', async (format) => {
    const turned = await base64(
      scene().withMetadata({ orientation: 6 }).toFormat(format, { progressive: true, lossless: true }),
    );
    expect(await expectSame('decode', { file: turned, options: { exif: 'apply' } })).toMatchObject({ width: 99 });
    expect(await expectSame('decode', { file: turned, options: { exif: 'ignore' } })).toMatchObject({ width: 153 });
  });

  it.each(['jpeg', 'png', 'webp'] as const)('finds that a %s is cut off', async (format) => {
    const whole = await scene().toFormat(format).toBuffer();
    const cut = whole.subarray(0, Math.floor(whole.length * 0.7)).toString('base64');
    expect(await expectSame('decode', { file: cut })).toBe('BROKEN_IMAGE');
  });

  it('keeps the colour under transparency, and the values of a map', async () => {
    const png = await base64(scene().ensureAlpha(0).png());
    expect(await expectSame('decode', { file: png })).toMatchObject({ width: 153 });
    await expectSame('pngValues', { file: png });
  });

  it('takes a path as a URL', async () => {
    expect(await inPage('decode', { path: 'photo.jpg' })).toEqual(await jobs.decode({ file }));
    expect(await inPage('decode', { path: 'absent.jpg' })).toBe('MISSING_IMAGE');
  });

  it('encodes and compresses', async () => {
    const { jpeg } = await jobs.roundTrips({ file });
    expect(await inPage('roundTrips', { file })).toEqual({ png: 0, corner: [1, 2, 3], jpeg: expect.closeTo(jpeg, 0) });
  });

  describeShared('real files', () => {
    const names = existsSync(sharedPath('images'))
      ? readdirSync(sharedPath('images'), { recursive: true, encoding: 'utf8' })
      : [];
    it.each(names.filter((name) => /[/\\]/.test(name) && !/Portrait_[^6]/.test(name)))('%s', async (name) => {
      const input = { file: readFileSync(sharedPath('images', name), 'base64') };
      if (name.endsWith('.tif')) expect(await inPage('decode', input)).toBe('UNSUPPORTED_IMAGE');
      else if (name.includes('cmyk')) {
        const [given, wanted] = [await inPage('levels', input), await jobs.levels(input)];
        expect(Math.max(...wanted.map((level, at) => Math.abs(level - given[at])))).toBeLessThanOrEqual(1);
      } else expect(await expectSame('decode', input)).toHaveProperty('bytes');
    });
  });
});
