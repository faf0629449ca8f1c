// The viewer's server. Its page is tested in Chromium, by test/viewer.release.test.ts.
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { openDataset } from '@maskline/datasets';
import { createLoader } from '@maskline/loader';
import { decodeCounts } from '@maskline/masks';
import { decode, sampleFromBytes } from '@maskline/pixels';
import { recipeUrl } from 'maskline';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startViewer } from './support/start-viewer.js';
import { hashFolder, maskline, pipelineFile, scratchFolder } from './support/cli.js';
import { writeSmallCoco } from './support/small-coco.js';

const at = scratchFolder();
const OWN_PIPELINE = pipelineFile('./own-pipeline.js');
const COUNT = 8;

let viewer: Awaited<ReturnType<typeof startViewer>>;
let file: string;
let before: unknown;
const contents = () => [hashFolder(at('my data/images')), readFileSync(file, 'utf8')];

beforeAll(async () => {
  file = await writeSmallCoco(at('my data'), COUNT, ({ images, annotations }) => {
    for (const { id } of images) {
      const segmentation = [[40, 33, 44, 33, 44, 37, 40, 37]];
      annotations.push({ id: 200 + id, image_id: id, category_id: 7, iscrowd: 0, bbox: [40, 33, 4, 4], segmentation });
    }
  });
  before = contents();
  viewer = await startViewer([
    file,
    '--images',
    at('my data/images'),
    '--pipeline',
    OWN_PIPELINE,
    '--set',
    'layout=hwc',
  ]);
});
afterAll(() => viewer.stop());

/** Not `fetch`, which sets Host itself and tidies a path. */
async function send(path: string, headers = {}, method = 'GET') {
  const [response] = (await once(request(viewer.address, { path, headers, method }).end(), 'response')) as [
    IncomingMessage,
  ];
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

async function ask(name: string, parameters: Record<string, unknown> = {}, { address } = viewer) {
  const entries = Object.entries(parameters).map(([key, value]) => [
    key,
    typeof value === 'string' ? value : JSON.stringify(value),
  ]);
  return (await fetch(`${address}api/${name}?${new URLSearchParams(entries)}`)).json();
}

describe('its guards', () => {
  it('listens on loopback, and lets its page load nothing from elsewhere', async () => {
    expect(viewer.address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
    const { status, headers } = await send('/?tab=image', { host: 'localhost:1', 'sec-fetch-site': 'cross-site' });
    expect(status).toBe(200);
    expect(headers['content-security-policy']).toContain("default-src 'self'");
    expect(headers['access-control-allow-origin']).toBeUndefined();
  });

  it.each([
    ['/', { host: 'site.invalid' }],
    ['/api/about', { host: '127.0.0.1.site.invalid' }],
    ['/api/about', { origin: 'https://site.invalid' }],
    ['/api/about', { origin: 'null' }],
    ['/api/about', { 'sec-fetch-site': 'same-site' }],
  ])('refuses %s with %j', async (path, headers) => {
    expect((await send(path, headers)).status).toBe(403);
  });

  it('takes nothing but GET', async () => {
    expect((await send('/api/about', {}, 'POST')).status).toBe(405);
  });

  it.each(['/../program.js', '/%2e%2e/program.js', '/%', '/api/constructor', '/images/1.jpg'])(
    'has no %s',
    async (path) => {
      expect((await send(path)).status).toBe(404);
    },
  );

  it('lets the page name no module and no path', async () => {
    for (const recipe of [OWN_PIPELINE, '../index']) {
      expect(await ask('command', { recipe })).toMatchObject({ code: 'BAD_OPTION' });
    }
    expect(await ask('command', { recipe: 'ssd', pipeline: OWN_PIPELINE })).toMatch(/ --recipe ssd$/);
    for (const layout of ['chw', ['chw'], { file: 'chw' }]) {
      expect((await ask('command', { set: { layout } })).message).toContain('give your own pipeline text with --set');
    }
    expect((await ask('draw', { image: 0, set: { layout: 'hwc', size: 20 } })).scene).toMatchObject({ height: 20 });
  });

  it('says that a port is taken', async () => {
    const { status, stderr } = await maskline('view', file, '--port', new URL(viewer.address).port);
    expect([status, stderr]).toEqual([1, expect.stringContaining('is taken; give another --port')]);
  });
});

describe('the pipeline', () => {
  it.each([
    ['lsj', { size: 32, range: [0.2, 3], minVisibility: 0.4 }],
    ['yolo', { size: 64, mixup: 0.5, copyPaste: 0.5, degrees: 20 }],
  ] as const)('shows the pixels, masks and losses that a loader gives with %s', async (recipe, own) => {
    const set = { ...own, normalize: 'none', masks: 'rle', layout: 'hwc' };
    const dataset = await openDataset(file);
    const loader = createLoader({
      dataset,
      pipeline: recipeUrl(recipe),
      options: set,
      seed: 3,
      shuffle: false,
      batchSize: 1,
      workers: 0,
    });
    const lost: Record<string, number> = {};
    let [image, kept] = [0, 0];
    for await (const { images, annotationIds, maskRuns } of loader) {
      const { scene, losses, steps } = await ask('draw', { recipe, set, seed: 3, image: image++ });
      const { source } = await sampleFromBytes(Buffer.from(scene.picture.split(',')[1], 'base64'));
      expect(Buffer.from((await decode(source.picture)).data).equals(images.data as Uint8Array)).toBe(true);
      expect(scene.marks.map(({ id }) => Number(id))).toEqual(annotationIds);
      expect(scene.marks.flatMap(({ counts }) => [...decodeCounts(counts)])).toEqual([...maskRuns!.data]);
      kept += annotationIds.length;
      for (const { reason, step, at } of losses) {
        lost[reason] = (lost[reason] ?? 0) + 1;
        expect(step.split(' › ')[0]).toBe(steps[at].name);
      }
    }
    expect(Object.keys(lost).length).toBeGreaterThan(1);
    expect(lost).toEqual(loader.stats().droppedInstances);
    await loader.close();

    const counted: Record<string, number> = {};
    for (let from = 0; from < COUNT;) {
      const { samples, rows } = await ask('losses', { recipe, set, seed: 3, from, total: COUNT });
      from += samples;
      for (const { cause = ': kept', count } of rows) {
        const [, reason] = cause.split(': ');
        counted[reason] = (counted[reason] ?? 0) + count;
      }
    }
    expect(counted).toEqual({ ...lost, kept });
  });

  it('writes a command with each word quoted for a shell', async () => {
    const set = { range: [1, 2], boxes: 'xywh' };
    expect(await ask('command', { recipe: 'lsj', set, seed: 4, eval: 1 })).toBe(
      `maskline run '${file}' --images '${at('my data/images')}' --recipe lsj --set 'range=[1,2]' boxes=xywh --eval --seed 4`,
    );
  });
});

describe('on tiles, with results and a file outside the folder', () => {
  let tiled: typeof viewer;
  beforeAll(async () => {
    const coco = JSON.parse(readFileSync(file, 'utf8'));
    coco.images[1].file_name = '../../private.jpg';
    writeFileSync(at('private.jpg'), readFileSync(at('my data/images/2.jpg')));
    writeFileSync(at('my data/outside.json'), JSON.stringify(coco));
    const segmentation = [[40, 33, 44, 33, 44, 37, 40, 37]];
    writeFileSync(at('results.json'), JSON.stringify([{ image_id: 1, category_id: 7, score: 0.8, segmentation }]));
    tiled = await startViewer([
      at('my data/outside.json'),
      '--tiles',
      '32',
      '--results',
      at('results.json'),
      '--type',
      'segm',
    ]);
  });
  afterAll(() => tiled.stop());

  it('shows on each tile the predictions that reach into it, and counts their image once', async () => {
    const [first, last] = await Promise.all([0, 3].map((image) => ask('source', { image }, tiled)));
    expect(first.predictions).toEqual([]);
    expect(last.name).toMatch(/1\.jpg at 17, 8$/);
    const { key, counts } = last.marks.find(({ id }) => id === '201');
    expect(last.predictions).toMatchObject([{ key, counts, box: [23, 25, 27, 29], match: 0.8 }]);
    expect((await ask('list', { name: '1.jpg' }, tiled)).outcome).toEqual({ found: 1, missed: 1, wrong: 0 });
  });

  it("gives only the dataset's own images", async () => {
    for (const image of [-1, 1000, 0.5, at('private.jpg')]) {
      expect(await ask('source', { image }, tiled)).toMatchObject({ code: 'BAD_OPTION' });
    }
    const { picture, fault } = await ask('source', { image: 4 }, tiled);
    expect(picture).toBeUndefined();
    expect(fault.message).toContain('--allow-outside-files');
  });
});

it('ends at Ctrl-C, having changed no file', async () => {
  expect((await viewer.stop()).status).toBe(130);
  expect(contents()).toEqual(before);
});
