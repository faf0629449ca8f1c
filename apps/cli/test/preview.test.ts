import { spawn } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { decode, readPicture } from '@maskline/pixels';
import { describe, expect, it } from 'vitest';
import { finished, LAUNCHER, maskline, scratchFolder, words } from './support/cli.js';
import { writeSmallCoco } from './support/small-coco.js';

const at = scratchFolder();
const ONE_IMAGE = words('--recipe identity --eval --count 1');

/** Where the two tiles of the first pair start. */
const [SOURCE_LEFT, RESULT_LEFT, TOP] = [16, 342, 26];
const PAIR_WIDTH = 662;

async function readSheet(file: string) {
  const { width, data } = await decode(await readPicture(file));
  const row = (x: number, y: number, length: number) => [
    ...data.subarray(3 * (y * width + x), 3 * (y * width + x + length)),
  ];
  return (x: number, y: number, across = 1, down = 1) =>
    Array.from({ length: down }, (_, i) => row(x, y + i, across)).flat();
}

const sheetWithName = async (folder: string, name: string, run = maskline) => {
  const dataset = await writeSmallCoco(at(folder), 1, ({ categories }) => (categories[1].name = name));
  expect((await run('preview', dataset, ONE_IMAGE, '--out', at(`${folder}.png`))).status).toBe(0);
  return readSheet(at(`${folder}.png`));
};

it('shows the source again, whatever the format of the batch', async () => {
  const dataset = await writeSmallCoco(at('plain'), 1);
  const options = words('--set normalize=detectron2 layout=hwc boxes=relative-cxcywh labels=id maskStride=4 stride=32');
  expect((await maskline('preview', dataset, ONE_IMAGE, options, '--out', at('plain.png'))).status).toBe(0);
  const region = await readSheet(at('plain.png'));
  // A strip across the box, between its top and bottom edges.
  const [source, result] = [SOURCE_LEFT, RESULT_LEFT].map((left) => region(left, TOP + 100, 320));
  const differing = source.filter((level, i) => Math.abs(level - result[i]) > 2);
  expect(differing.length).toBeLessThan(3 * 4);
  // The mask ends at x = 183, and its tint is yellow.
  const blueAt = (x: number) => result[3 * x + 2];
  expect(blueAt(175)).toBeLessThan(0.75 * blueAt(190));
});

it('says what the pipeline dropped, and why', async () => {
  const options = words('--recipe lsj --count 4 --set size=64 range=[2,2] minVisibility=1');
  const { stderr } = await maskline('preview', options, '--out', at('drops.png'));
  expect(stderr).toMatch(/Dropped instances: [1-9]\d* \(.*low-visibility \d+/);
});

it('draws markup and control characters in a class name as text', async () => {
  const marked = await sheetWithName('markup', '</text><rect width="999" height="999"/><text>\u0000\u001b<b>&"');
  const plain = await sheetWithName('simple', 'x');
  expect(marked(RESULT_LEFT, TOP + 60, 320, 100)).toEqual(plain(RESULT_LEFT, TOP + 60, 320, 100));
  // The name runs on above the box, where a short one has ended.
  expect(marked(RESULT_LEFT + 200, TOP + 25, 100, 12)).not.toEqual(plain(RESULT_LEFT + 200, TOP + 25, 100, 12));
});

it('draws letters on a machine with no fonts', async () => {
  writeFileSync(at('no-fonts.conf'), '<fontconfig/>');
  const env = { ...process.env, FONTCONFIG_FILE: at('no-fonts.conf') };
  // Fontconfig reads its settings once in a process.
  const run = (...args) => finished(spawn(process.execPath, [LAUNCHER, ...args.flat()], { env }));
  const [narrow, wide] = [
    await sheetWithName('narrow', 'iiiiiiiiii', run),
    await sheetWithName('wide', 'WWWWWWWWWW', run),
  ];
  // Boxes in place of missing letters would all look alike.
  const tag = [RESULT_LEFT, TOP + 25, 320, 12] as const;
  expect(narrow(...tag)).not.toEqual(wide(...tag));
});

it('draws a keypoint where it lies', async () => {
  const dataset = await writeSmallCoco(at('point'), 1, ({ categories, annotations }) => {
    Object.assign(categories[1], { keypoints: ['nose'] });
    Object.assign(annotations[0], { keypoints: [40, 20, 2] });
  });
  expect((await maskline('preview', dataset, ONE_IMAGE, '--out', at('point.png'))).status).toBe(0);
  const [marked, plain] = [await readSheet(at('point.png')), await sheetWithName('no-point', 'rare')];
  // A tile shows the 49 columns in 320.
  const [x, y] = [RESULT_LEFT + Math.floor((40.5 * 320) / 49), TOP + Math.floor((20.5 * 320) / 49)];
  expect(marked(x, y)).not.toEqual(plain(x, y));
  expect(marked(x + 12, y)).toEqual(plain(x + 12, y));
});

it('shows the images that exist, however many are missing', async () => {
  const dataset = await writeSmallCoco(at('sparse'), 6);
  for (const id of [1, 2, 4, 5]) rmSync(at('sparse', 'images', `${id}.jpg`));
  const flags = words('--recipe identity --eval --on-error skip');
  const { stderr } = await maskline('preview', dataset, flags, '--out', at('sparse.png'));
  expect(stderr).toMatch(/shows 2 of 2 samples[^]*bad-data 4/);
});

it("leaves out a recipe's flips where keypoint pairs are unknown, unless they were asked for", async () => {
  const dataset = await writeSmallCoco(at('pose'), 1, ({ annotations }) => {
    Object.assign(annotations[0], { keypoints: [10, 10, 2, 20, 20, 2] });
  });
  const preview = (...more: string[]) =>
    maskline('preview', dataset, words('--count 4 --set size=32'), more, '--out', at('pose.png'));
  expect(await preview()).toMatchObject({ status: 0, stderr: expect.stringMatching(/no flips.*--keypoint-pairs/) });
  expect((await preview('flip=1')).status).toBe(2);
});

describe('chosen images', () => {
  const sheetOf = async (dataset: string, flags: string) => {
    const { status, stderr } = await maskline('preview', dataset, words(flags), '--out', at('chosen.png'));
    return { status, stderr, sheet: status === 0 ? await decode(await readPicture(at('chosen.png'))) : undefined };
  };
  /** The gradient's blue tells which image a panel shows. */
  const imageAt = ({ width, data }, x: number, y: number) => Math.round((data[3 * (y * width + x) + 2] - 101) / 9);

  it('are those with the ids or file names, in that order', async () => {
    const { sheet } = await sheetOf(await writeSmallCoco(at('ids'), 6), '--recipe identity --ids 5,2.jpg');
    expect([SOURCE_LEFT, RESULT_LEFT, SOURCE_LEFT + 662].map((left) => imageAt(sheet, left, TOP))).toEqual([5, 5, 2]);
  });

  it('must exist, and get no stand-in', async () => {
    const dataset = await writeSmallCoco(at('gone'), 3);
    expect(await sheetOf(dataset, '--ids 9')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('file name 9'),
    });
    rmSync(at('gone/images/2.jpg'));
    const { stderr } = await sheetOf(dataset, '--recipe identity --ids 2,3 --on-error skip');
    expect(stderr).toContain('shows 1 of');
  });

  it("have a mix's partners beneath them, from the whole dataset", async () => {
    const dataset = await writeSmallCoco(at('mix'), 6);
    const { sheet } = await sheetOf(dataset, '--recipe yolo --ids 1 --set size=64');
    const partners = [0, 108, 216].map((left) => imageAt(sheet, SOURCE_LEFT + left, TOP + 320 + 18));
    expect(partners.filter((id) => id >= 2 && id <= 6).length).toBeGreaterThan(1);
    expect((await sheetOf(dataset, '--recipe yolo --ids 1 --set size=64 mosaic=0')).sheet.height).toBe(TOP + 320 + 16);
  });

  it('are refused if the sheet would be too large', async () => {
    const { stderr } = await sheetOf(await writeSmallCoco(at('huge'), 1), '--count 64 --panel-size 4096');
    expect(stderr).toContain('smaller panels');
  });
});

it('colours by class or by instance, with or without a tint, at any panel size', async () => {
  const dataset = await writeSmallCoco(at('two'), 1, ({ annotations }) =>
    annotations.push({
      ...annotations[0],
      id: 9,
      bbox: [32, 6, 12, 24],
      segmentation: [[32, 6, 44, 6, 44, 30, 32, 30]],
    }),
  );
  const middles = async (...flags: string[]) => {
    await maskline('preview', dataset, ONE_IMAGE, words('--panel-size 490 --out'), at('two.png'), flags);
    const region = await readSheet(at('two.png'));
    return [180, 380].map((x) => region(SOURCE_LEFT + x, TOP + 180));
  };
  const [byClass, byInstance, bare] = [
    await middles(),
    await middles('--color-by', 'instance'),
    await middles('--outlines'),
  ];
  const tintsOf = (seen: number[][]) =>
    seen.map((pixel, at) => pixel.map((level, channel) => (level - 0.65 * bare[at][channel]) / 0.35));
  const apart = ([a, b]: number[][]) => Math.hypot(...a.map((level, channel) => level - b[channel]));
  expect(apart(tintsOf(byClass))).toBeLessThan(10);
  expect(apart(tintsOf(byInstance))).toBeGreaterThan(100);
  expect(apart([byClass[0], bare[0]])).toBeGreaterThan(30);
});

it('keeps a long name whole inside the panel, but for its middle', async () => {
  const [one, other] = [
    await sheetWithName('end-a', `${'n'.repeat(90)}A`),
    await sheetWithName('end-b', `${'n'.repeat(90)}B`),
  ];
  expect(one(RESULT_LEFT + 300, TOP + 25, 20, 12)).not.toEqual(other(RESULT_LEFT + 300, TOP + 25, 20, 12));
});

it('shows a tile beside that very tile of the source', async () => {
  const dataset = await writeSmallCoco(at('tiled'), 1);
  const options = words('--tiles 24 --recipe identity --eval --count 2');
  expect((await maskline('preview', dataset, options, '--out', at('tiled.png'))).status).toBe(0);
  const region = await readSheet(at('tiled.png'));
  const [first, source, result] = [0, 2, 3].map((column) =>
    region([SOURCE_LEFT, RESULT_LEFT][column % 2] + PAIR_WIDTH * (column >> 1) + 8, TOP + 8),
  );
  expect(source).toEqual(result);
  expect(source).not.toEqual(first);
});
