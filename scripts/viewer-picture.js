// Remakes the README's picture of the viewer on the demo.
import { join } from 'node:path';
import sharp from 'sharp';
import { launchChromium } from './chromium.js';
import { startViewer } from '../apps/cli/test/support/start-viewer.js';
import { checkout } from './workspaces.js';

const VIEW = '?tab=pipeline&image=11&recipe=yolo&set={"degrees":15}&draw=2';

const [browser, viewer] = await Promise.all([launchChromium(), startViewer([])]);
try {
  const page = await browser.newPage({ viewport: { width: 1380, height: 765 }, deviceScaleFactor: 1.5 });
  await page.goto(viewer.address + VIEW);
  await page.waitForSelector('body:has(.shares):not(:has([aria-busy=true]))', { timeout: 120_000 });
  const picture = await page.screenshot({ animations: 'disabled' });
  await sharp(picture).webp({ quality: 88, smartSubsample: true }).toFile(join(checkout, 'docs/pictures/viewer.webp'));
} finally {
  await Promise.all([browser.close(), viewer.stop()]);
}
