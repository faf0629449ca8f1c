import { existsSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { run } from './commands.js';
import { scratchFolder } from './projects.js';

export const chromium =
  process.env.MASKLINE_CHROMIUM ??
  ['chromium', 'chromium-browser', 'google-chrome']
    .flatMap((name) => process.env.PATH!.split(delimiter).map((folder) => join(folder, name)))
    .find(existsSync);

const FLAGS = [
  '--headless',
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  // Chromium refuses to start as root with its sandbox on.
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

const PAGE = `<!doctype html><output></output>
<script>console.log = onerror = (text) => document.querySelector('output').append(text);</script>
<script src="bundle.js"></script>`;

/** Runs a script in a page, and gives what it logs or throws. */
export async function runInChromium(script: string): Promise<string> {
  if (!chromium) throw new Error('Chromium is not on the PATH: install it, or set MASKLINE_CHROMIUM');
  const folder = scratchFolder('page');
  writeFileSync(join(folder, 'index.html'), PAGE);
  writeFileSync(join(folder, 'bundle.js'), script);
  const page = pathToFileURL(join(folder, 'index.html')).href;
  const dom = await run(folder, chromium, ...FLAGS, `--user-data-dir=${join(folder, 'profile')}`, '--dump-dom', page);
  return /<output>(.*?)<\/output>/s.exec(dom)![1];
}
