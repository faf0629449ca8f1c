// Opens generated YOLO and Pascal VOC datasets, and prints time and peak memory.
//   --images N      images in each, and so label files (default 100000)
//   --repeats N     runs of each; the median is shown (default 3)
//   --png           PNG images in place of JPEG
//   --against DIR   another built checkout, which takes turns with this one and must read the same datasets
import { execFileSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readdirSync, readSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { beside } from '../contender-process.js';
import { median } from '../results.js';
import { generateDatasets, LAYOUTS } from './generate.js';
import type { Opening } from './open.js';

const { values } = parseArgs({
  options: {
    images: { type: 'string', default: '100000' },
    repeats: { type: 'string', default: '3' },
    png: { type: 'boolean', default: false },
    against: { type: 'string' },
  },
});
const [images, repeats] = [Number(values.images), Number(values.repeats)];
if (![images, repeats].every((count) => Number.isInteger(count) && count > 0)) {
  throw new Error('--images and --repeats must be positive integers');
}
const checkouts = [beside('../..'), ...(values.against ? [resolve(values.against)] : [])];

const folder = mkdtempSync(join(tmpdir(), 'maskline-many-'));
// Ctrl-C must still delete the files.
process.on('SIGINT', () => process.exit(130));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));

/** The system may have let go of the files since they were written, and one run would then pay for the disk. */
function readIntoCache(dataset: string): void {
  const start = Buffer.alloc(4096);
  for (const name of readdirSync(dataset, { recursive: true, encoding: 'utf8' })) {
    if (!extname(name)) continue;
    const descriptor = openSync(join(dataset, name), 'r');
    readSync(descriptor, start);
    closeSync(descriptor);
  }
}

function open(checkout: string, layout: string): Opening {
  readIntoCache(join(folder, layout));
  const args = [beside('many-files/open.js'), checkout, join(folder, layout)];
  const opening = JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' })) as Opening;
  console.error(`${layout}, ${checkout}: ${opening.seconds.toFixed(2)} s`);
  return opening;
}

const rounded = (value: number): number => Number(value.toFixed(2));

function summarise(runs: readonly Opening[]): { seconds: number; 'CPU seconds': number; 'peak MB': number } {
  return {
    seconds: rounded(median(runs.map((run) => run.seconds))),
    'CPU seconds': rounded(median(runs.map((run) => run.cpuSeconds))),
    'peak MB': Math.round(median(runs.map((run) => run.peakBytes)) / 1e6),
  };
}

await generateDatasets(folder, images, values.png ? 'png' : 'jpeg');
const rows: Record<string, object> = {};
for (const layout of LAYOUTS) {
  const rounds = Array.from({ length: repeats }, () => checkouts.map((checkout) => open(checkout, layout)));
  const contents = new Set(rounds.flat().map(({ content }) => content));
  if (contents.size > 1) throw new Error(`${layout} was read in different ways: ${[...contents].join(' and ')}`);
  const [own, other] = checkouts.map((_, side) => summarise(rounds.map((round) => round[side])));
  rows[layout] = own;
  if (!other) continue;
  const [time, cpu] = [own.seconds / other.seconds, own['CPU seconds'] / other['CPU seconds']].map(rounded);
  rows[layout] = { ...own, 'share of its time': time, 'share of its CPU': cpu };
  rows[`${layout}, other checkout`] = other;
}
console.table(rows);
