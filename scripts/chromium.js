import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** The path of the installed browser, if there is one. */
export const chromium =
  process.env.MASKLINE_CHROMIUM ??
  ['chromium', 'chromium-browser', 'google-chrome']
    .flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)))
    .find(existsSync);

export async function launchChromium() {
  if (!chromium) throw new Error('Chromium is not on the PATH: install it, or set MASKLINE_CHROMIUM');
  const playwright = await import('playwright-core');
  return playwright.chromium.launch({ executablePath: chromium, args: ['--disable-gpu', '--disable-quic'] });
}
