// Each job of `maskline view`, in Chromium. MASKLINE_SCREENSHOTS names a folder for pictures.
import { join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { chromium, launchChromium } from '../scripts/chromium.js';
import { startViewer } from '../apps/cli/test/support/start-viewer.js';
import { scratchFolder } from './support/release/projects.js';
import { describeShared, sharedPath } from './support/shared-data.js';
import { MARKUP, SIZE, writeClassMap, writeMany, writeSquares } from './support/viewer/data.js';

const PATIENCE = 60_000;

let browser: Browser;
let page: Page;
let address: string;
const mishaps: string[] = [];

const eventually = <Value>(read: () => Value) => expect.poll(read, { timeout: PATIENCE });
const texts = (selector: string) => () => page.locator(selector).allTextContents();
const names = texts('.caption > :first-child');
const button = (name: string) => page.getByRole('button', { name, exact: true });
const region = (name: string) => async () =>
  (await page.getByRole('region', { name, exact: true }).innerText()).replace(/\s+/g, ' ');
const parameter = (name: string) => () => new URL(page.url()).searchParams.get(name);
const settled = () => page.waitForSelector('body:has(main):not(:has([aria-busy=true]))');
const visit = (query = '') => page.goto(address + query).then(settled);

async function press(...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Serves a dataset for the tests around the call. */
function serve(prepare: (folder: string) => unknown, ...args: string[]) {
  let viewer: Awaited<ReturnType<typeof startViewer>>;
  beforeAll(async () => {
    const cwd = scratchFolder('viewed');
    await prepare(cwd);
    viewer = await startViewer(args, { cwd });
    address = viewer.address;
  });
  afterAll(async () => void (await page.goto('about:blank').then(viewer.stop)));
}

/** Where a point of a whole picture of `SIZE` is on the page. */
async function onPage(x: number, y: number, stage = 0) {
  const frame = (await page.locator('.stage').nth(stage).boundingBox())!;
  const scale = Math.min(frame.width / SIZE.width, frame.height / SIZE.height);
  const [middleX, middleY] = [frame.x + frame.width / 2, frame.y + frame.height / 2];
  return [middleX + scale * (x - SIZE.width / 2), middleY + scale * (y - SIZE.height / 2)] as const;
}

/** Red, green, blue and opacity of the labels at a point of the page. */
const inkAt = (point: readonly number[], stage = 0) =>
  page
    .locator('.labels')
    .nth(stage)
    .evaluate((canvas: HTMLCanvasElement, [x, y]) => {
      const { left, top } = canvas.parentElement!.getBoundingClientRect();
      return [...canvas.getContext('2d')!.getImageData(x - left, y - top, 1, 1).data];
    }, point);

const ink = async (x: number, y: number, stage = 0) => inkAt(await onPage(x, y, stage), stage);
const isInked = (x: number, y: number) => async () => (await ink(x, y))[3] > 0;
const isRed = ([red, green, blue]: number[]) => red > 240 && green < 90 && blue < 90;

const inkedShare = () =>
  page.locator('.labels').evaluate((canvas: HTMLCanvasElement) => {
    const { data } = canvas.getContext('2d')!.getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((value, i) => i % 4 === 3 && value > 0).length / (data.length / 4);
  });

describe.skipIf(!chromium && !process.env.CI)('the page (needs Chromium)', () => {
  beforeAll(async () => {
    browser = await launchChromium();
    page = await browser.newPage({
      viewport: { width: 1020, height: 560 },
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    page.setDefaultTimeout(PATIENCE);
    page.on('pageerror', (error) => mishaps.push(String(error)));
    page.on('console', (message) => /Content.Security/.test(message.text()) && mishaps.push(message.text()));
    page.on(
      'request',
      (request) => /^(http:\/\/127\.0\.0\.1:|data:)/.test(request.url()) || mishaps.push(request.url()),
    );
  });
  afterAll(() => browser?.close());
  afterEach(async ({ task }) => {
    const folder = process.env.MASKLINE_SCREENSHOTS;
    if (folder) await page.screenshot({ path: join(folder, `${task.name.replace(/\W+/g, '-')}.png`) });
    expect(mishaps.splice(0)).toEqual([]);
  });

  describe('on a few squares', () => {
    serve(writeSquares, 'instances.json', '--fields', 'note');

    it('charts and filters the grid, and shows a broken image in its place', async () => {
      await visit();
      expect(await names()).toEqual(['first.png', 'second.png', 'Third.png', '<b>.png', 'broken.png']);
      expect(await region('Classes')()).toBe(`Classes 6 instances square 4 ${MARKUP} 2`);
      expect(await region('Box sizes')()).toContain('0–8 1 8–16 0 16–32 2 32–64 3 64–128 0');
      expect(await texts('.tile [role=alert]')()).toEqual([expect.stringContaining('broken.png')]);

      await button(`${MARKUP} 2`).click();
      await eventually(names).toEqual(['second.png', '<b>.png']);
      await eventually(region('Box sizes')).toContain('0–8 0 8–16 0 16–32 0 32–64 2');
      await page.getByLabel('Class', { exact: true }).selectOption('square');
      await page.getByLabel('File name').fill('tHI');
      await eventually(names).toEqual(['Third.png']);
      await button('Clear filters').click();
      await page.locator('.finding.error button').click();
      await eventually(names).toEqual(['broken.png']);
      expect(await page.locator('img, b').count()).toBe(0);
    });

    it('draws each layer, colours it, and tells what is pointed at', async () => {
      await visit('?tab=image&hide=names');
      await eventually(isInked(20, 20)).toBe(true);
      expect(await isInked(50, 20)()).toBe(false);
      expect(await ink(20, 20)).toEqual(await ink(70, 50));
      await button('By instance').click();
      expect(await ink(20, 20)).not.toEqual(await ink(70, 50));

      const shown = () => Promise.all([isInked(20, 20), isInked(10, 20), isInked(30.5, 30.5)].map((read) => read()));
      await button('Masks').click();
      expect(await shown()).toEqual([false, true, true]);
      await button('Boxes').click();
      expect(await shown()).toEqual([false, false, true]);
      await button('Keypoints').click();
      expect(await inkedShare()).toBe(0);
      await button('Names').click();
      expect(await inkedShare()).toBeGreaterThan(0);

      await page.mouse.move(...(await onPage(30.5, 30.5)));
      await eventually(texts('.tooltip dd')).toEqual(
        expect.arrayContaining(['11', '30 × 30 at 10, 10', 'middle', MARKUP]),
      );
      expect(await page.locator('img').count()).toBe(0);
    });

    it('zooms and pans with sharp edges, and gives the same view after a reload', async () => {
      await visit('?tab=image&hide=boxes,names');
      await page.locator('.labels').waitFor();
      const [x, y] = await onPage(40, 20);
      await page.mouse.move(x, y);
      for (let turn = 0; turn < 4; turn++) await page.mouse.wheel(0, -250);
      await eventually(parameter('zoom')).toBe('16');
      // One pixel of the picture is now over a hundred wide. The pointer's own place was rounded by up to one.
      const edgeNear = async (at: number) => Promise.all([-20, 20].map(async (by) => (await inkAt([at + by, y]))[3]));
      const [inside, outside] = await edgeNear(x);
      expect([inside, outside]).toEqual([(await inkAt([x - 200, y]))[3], 0]);
      expect(inside).toBeGreaterThan(0);

      const before = parameter('x')();
      await page.mouse.down();
      await page.mouse.move(x + 100, y);
      await page.mouse.up();
      await eventually(parameter('x')).not.toBe(before);
      await page.reload();
      await eventually(() => edgeNear(x + 100)).toEqual([inside, 0]);
    });

    it('works by keyboard, and goes back', async () => {
      await page.mouse.move(0, 0);
      await visit();
      await press('/', 'd', '.', 'Enter');
      await eventually(names).toEqual(['second.png', 'Third.png']);
      await press('ArrowRight', 'ArrowRight', 'Enter');
      await eventually(texts('.pager strong')).toEqual(['Third.png']);
      await press('ArrowLeft');
      await eventually(texts('.pager strong')).toEqual(['second.png']);
      await press(']', ']', '+', 'm');
      await eventually(texts('.tooltip dd')).toContain('22');
      await eventually(() => page.url()).toBe(`${address}?tab=image&image=1&mark=1%3A1&name=d.&hide=masks&zoom=1.5`);
      await page.goBack();
      await eventually(names).toEqual(['second.png', 'Third.png']);
    });

    it('shows draws, steps and losses, outlasts a wrong option, and copies the command', async () => {
      await visit('?tab=pipeline&image=1&name=png&draws=3&recipe=yolo&set={"size":64}');
      expect(await page.locator('.stage').count()).toBe(4);
      await page.getByLabel('Recipe').selectOption('multi-crop');
      await button('Evaluation').click();
      const set = (name: string, value: string) =>
        page
          .getByLabel(name, { exact: true })
          .fill(value)
          .then(() => press('Enter'));
      // The middle 40 pixels, unscaled: from 30, 20 to 70, 60.
      await set('resize', '80');
      await set('size', '40');
      await eventually(texts('.lost li')).toEqual([expect.stringMatching(/^square id 22, 4 px \w*[cC]rop: outside$/)]);
      await settled();
      expect([await ink(82, 62), await ink(20, 20)].map(isRed)).toEqual([true, false]);
      // Each of the 5 images is taken 60 times.
      await eventually(region('Shares lost')).toContain('17% lost: 60 of 360 instances');
      expect(await region('Lost by class')()).toBe(`Lost by class square 25% ${MARKUP} 0%`);
      expect(await region('Lost by size')()).toContain('0–8 100% 16–32 0% 32–64 0%');

      const sizes = texts('.chosen figcaption .dim');
      expect(await sizes()).toEqual(['40 × 40']);
      await page.locator('.lost button').click();
      await eventually(sizes).toEqual(['100 × 80']);
      await eventually(texts('.tooltip .alarm')).toEqual([expect.stringContaining('lost next')]);
      await press('.');
      await eventually(sizes).toEqual(['40 × 40']);
      expect(await texts('[aria-current=step]')()).toEqual([expect.stringMatching(/rop 1 −1$/)]);

      await set('minVisibility', 'much');
      await eventually(texts('.field:has([aria-invalid=true]) + [role=alert]')).toEqual([
        expect.stringContaining('"much"'),
      ]);
      expect(await sizes()).toEqual(['40 × 40']);
      await set('minVisibility', '');
      await button('Copy command').click();
      await button('Copied').waitFor();
      expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(
        'maskline run instances.json --fields note --recipe multi-crop --set resize=80 size=40 --eval',
      );
    });

    it('draws the rotated boxes that a batch would have', async () => {
      await visit('?tab=pipeline&draws=1&recipe=identity&set={"rotatedBoxes":true}&hide=masks,boxes,keypoints,names');
      const onEdge = async (stage: number) => (await ink(10, 20, stage))[3] > 0;
      await eventually(() => onEdge(1)).toBe(true);
      expect(await onEdge(0)).toBe(false);
      await press('r');
      expect(await onEdge(1)).toBe(false);
    });

    it('goes on after a wrong address', async () => {
      await visit('?tab=pipeline&image=99&set=[&draws=x&zoom=-1');
      expect(await texts('[role=alert] code')()).toEqual(['BAD_OPTION', 'BAD_OPTION']);
      await press('1');
      await eventually(names).toHaveLength(5);
    });
  });

  describe('with results', () => {
    serve(writeSquares, 'instances.json', '--results', 'results.json');

    it('puts the worst images first at each score, and predictions beside the truth', async () => {
      await visit();
      expect((await names()).slice(0, 3)).toEqual(['Third.png', 'second.png', 'first.png']);
      expect(await region('Results')()).toContain('Found 4 Missed 2 False 1 Precision 80% Recall 67%');
      await page.getByLabel('Least score').fill('0.7');
      await eventually(region('Results')).toContain('Found 2 Missed 4 False 0');
      expect((await names())[0]).toBe('first.png');
      expect((await texts('.caption > :last-child')())[0]).toBe('2 missed, 0 false');

      await visit('?tab=image&image=2&score=0.5');
      await eventually(texts('figcaption')).toEqual(['Truth1 missed', 'Predictions1 false']);
      await eventually(async () => isRed(await ink(30, 30))).toBe(true);
      await page.mouse.move(...(await onPage(75, 25, 1)));
      await eventually(texts('.tooltip dd')).toEqual(['result 4', '0.500', '30 × 30 at 60, 10']);
      await page.getByLabel('Least score').press('ArrowRight');
      await eventually(texts('figcaption')).toEqual(['Truth1 missed', 'Predictions0 false']);
    });
  });

  describe('on 100,000 images', () => {
    serve((folder) => writeMany(folder, 100_000), 'instances.json');

    it('holds only the rows in sight, and keeps its place', async () => {
      await page.goto(address);
      await eventually(names).toContain('0.png');
      await page.locator('.grid').evaluate((grid) => (grid.scrollTop = grid.scrollHeight / 2));
      await eventually(names).toContain('50000.png');
      await eventually(parameter('top')).not.toBeNull();
      await page.reload();
      await eventually(names).toContain('50000.png');
      await press('End');
      await eventually(names).toContain('99999.png');
      expect((await names()).length).toBeLessThan(40);
    });
  });

  describe('on a class map', () => {
    serve(writeClassMap, '.', '--format', 'class-maps', '--classes', 'ground,sky');

    it('draws regions', async () => {
      await visit('?tab=image&hide=names');
      await eventually(isInked(49, 20)).toBe(true);
      expect(await ink(49, 20)).not.toEqual(await ink(51, 20));
      await page.mouse.move(...(await onPage(51, 20)));
      await eventually(texts('.tooltip strong')).toEqual(['sky']);
      await press('c');
      expect(await inkedShare()).toBe(0);
    });
  });

  describeShared('on nuclei-dense', () => {
    serve(() => {}, sharedPath('exports/nuclei-dense/cell_instance_segmentation.json'));

    it('starts with masks alone, each in a colour of its own, and paints them anew after a zoom', async () => {
      await visit('?tab=image');
      expect(await texts('.top [aria-pressed=false]')()).toEqual(['Boxes', 'Names', 'By class']);
      await eventually(inkedShare).toBeGreaterThan(0.1);
      const whole = await inkedShare();
      expect(whole).toBeLessThan(0.4);
      await press('+');
      await eventually(inkedShare).not.toBe(whole);
      expect(await page.locator('.labels').evaluate(({ style }) => style.transform)).toBe('');
    });
  });
});
