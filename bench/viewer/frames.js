// What a frame of the viewer costs the page's main thread, in CPU time. Chromium has no GPU here, so that includes painting.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startViewer } from '../../apps/cli/test/support/start-viewer.js';
import { launchChromium } from '../../scripts/chromium.js';
import { checkout } from '../../scripts/workspaces.js';

const DATA = join(checkout, '../shared/data');
const [IMAGES, FRAMES] = [100_000, 120];

/** The real photos over and over, each with its boxes, and one in eight with its masks. */
function writeLargeDataset(file) {
  const coco = JSON.parse(readFileSync(join(DATA, 'coco/annotations/instances.json'), 'utf8'));
  const own = coco.images.map(({ id }) => coco.annotations.filter(({ image_id }) => image_id === id));
  const images = Array.from({ length: IMAGES }, (_, id) => {
    const { file_name, width, height } = coco.images[id % own.length];
    return { id, file_name, width, height };
  });
  const annotations = images
    .flatMap(({ id }) =>
      own[id % own.length].map((each) => ({ ...each, image_id: id, ...(id % 8 && { segmentation: [] }) })),
    )
    .map((each, i) => ({ ...each, id: i + 1 }));
  writeFileSync(file, JSON.stringify({ images, annotations, categories: coco.categories }));
}

/** Runs in the page. */
async function play({ selector, scroll, wheel, frames }) {
  const { document, requestAnimationFrame, WheelEvent } = globalThis;
  const element = document.querySelector(selector);
  for (let frame = 0; frame < frames; frame++) {
    if (scroll) element.scrollTop += scroll;
    else element.dispatchEvent(new WheelEvent('wheel', { deltaY: wheel, clientX: 800, clientY: 400 }));
    await new Promise(requestAnimationFrame);
  }
}

async function measure(browser, args, query, moves) {
  const viewer = await startViewer(args);
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
    await page.goto(viewer.address + query);
    await page.waitForSelector('body:has(canvas):not(:has([aria-busy=true]))', { timeout: 500_000 });
    const session = await page.context().newCDPSession(page);
    await session.send('Performance.enable', { timeDomain: 'threadTicks' });
    const seconds = async () =>
      (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'ThreadTime').value;
    for (const [name, move] of Object.entries(moves)) {
      const start = await seconds();
      await page.evaluate(play, { ...move, frames: FRAMES });
      console.log(`${name}: ${((1000 * ((await seconds()) - start)) / FRAMES).toFixed(1)} ms a frame`);
    }
    await page.close();
  } finally {
    await viewer.stop();
  }
}

const browser = await launchChromium();
const folder = mkdtempSync(join(tmpdir(), 'maskline-bench-'));
try {
  await measure(browser, [join(DATA, 'exports/nuclei-dense/cell_instance_segmentation.json')], '?tab=image', {
    'Zooming into nuclei-dense': { selector: '.stage', wheel: -5 },
  });
  writeLargeDataset(join(folder, 'large.json'));
  await measure(browser, [join(folder, 'large.json'), '--images', join(DATA, 'coco/images')], '', {
    'Scrolling 100,000 images, 30 pixels a frame': { selector: '.grid', scroll: 30 },
    'Dragging through all of them': { selector: '.grid', scroll: 30_000 },
  });
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
