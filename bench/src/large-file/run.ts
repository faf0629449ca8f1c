// Opens generated COCO files with Maskline and with pycocotools, and prints time and peak memory.
//   --annotations N   the base size (default 880000, about COCO's training set)
//   --repeats N       runs of each reader at that size, interleaved; the median is shown (default 3)
//   --ten-times       also opens files 3 and 10 times that size; needs 5 GB of disk
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { venvPython } from '../../../scripts/python-env.js';
import { beside } from '../contender-process.js';
import { generateInstances } from './generate.js';
import type { MasklineOpening, Opening } from './open-maskline.js';

const TARGETS = { speedUp: 2, memoryShare: 0.25 };
/** At the default size this passes 512 MiB, which is the longest string that Node can hold. */
const PAST_STRING_LIMIT = 1.3;

const { values } = parseArgs({
  options: {
    annotations: { type: 'string', default: '880000' },
    repeats: { type: 'string', default: '3' },
    'ten-times': { type: 'boolean', default: false },
  },
});
const [base, repeats] = [Number(values.annotations), Number(values.repeats)];
if (![base, repeats].every((count) => Number.isInteger(count) && count > 0)) {
  throw new Error('--annotations and --repeats must be positive integers');
}

const megabytes = (bytes: number): number => Math.round(bytes / 1e6);
const median = (numbers: number[]): number => numbers.sort((a, b) => a - b)[numbers.length >> 1];
const verdict = (met: boolean): string => (met ? 'met' : 'MISSED');

const folder = mkdtempSync(join(tmpdir(), 'maskline-large-'));
const file = join(folder, 'instances.json');
const rows: Record<string, Record<string, number>> = {};
// Ctrl-C must still delete the big file.
process.on('SIGINT', () => process.exit(130));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));

function measure<Result extends Opening>(name: string, expected: number, command: string, args: string[]): Result {
  const result = JSON.parse(execFileSync(command, args, { encoding: 'utf8' })) as Result;
  const { annotations, seconds, peakBytes } = result;
  if (annotations !== expected) throw new Error(`${name} read ${annotations} of ${expected}`);
  console.error(`${name}, ${annotations} annotations: ${seconds.toFixed(2)} s, ${megabytes(peakBytes)} MB`);
  return result;
}

const openWithPycocotools = (annotations: number): Opening =>
  measure('pycocotools', annotations, venvPython(), [beside('../peers/pycocotools_open.py'), file]);

const openWithMaskline = (annotations: number, workers = 0): MasklineOpening =>
  measure('Maskline', annotations, process.execPath, [beside('large-file/open-maskline.js'), file, String(workers)]);

function addRow(name: string, runs: readonly Opening[]): Opening {
  const seconds = median(runs.map((run) => run.seconds));
  const peakBytes = median(runs.map((run) => run.peakBytes));
  const { annotations } = runs[0];
  rows[name] = {
    annotations,
    'file MB': megabytes(statSync(file).size),
    seconds: Number(seconds.toFixed(2)),
    'peak MB': megabytes(peakBytes),
    'µs each': Number(((1e6 * seconds) / annotations).toFixed(1)),
    'bytes each': Math.round(peakBytes / annotations),
  };
  return { seconds, peakBytes, annotations };
}

await generateInstances(file, base);
const theirRuns: Opening[] = [];
const ourRuns: MasklineOpening[] = [];
for (let run = 0; run < repeats; run++) {
  theirRuns.push(openWithPycocotools(base));
  ourRuns.push(openWithMaskline(base, run === 0 ? 3 : 0));
}

const [theirs, ours] = [addRow('pycocotools', theirRuns), addRow('Maskline', ourRuns)];
const [speedUp, memoryShare] = [theirs.seconds / ours.seconds, ours.peakBytes / theirs.peakBytes];
const { indexBytes, workerBytes } = ourRuns[0];
console.log(
  `Speed:   ${speedUp.toFixed(1)}x pycocotools; target ${TARGETS.speedUp}x ${verdict(speedUp >= TARGETS.speedUp)}`,
);
console.log(
  `Memory:  ${memoryShare.toFixed(2)} of pycocotools; target ${TARGETS.memoryShare} ${verdict(memoryShare <= TARGETS.memoryShare)}`,
);
console.log(
  `Workers: the index is ${megabytes(indexBytes)} MB; workers that read it all added ${workerBytes.map(megabytes).join(', ')} MB`,
);
console.log(`Samples: ${median(ourRuns.map((run) => run.getMicroseconds)).toFixed(0)} µs to build one`);

for (const factor of [PAST_STRING_LIMIT, ...(values['ten-times'] ? [3, 10] : [])]) {
  const annotations = Math.round(base * factor);
  await generateInstances(file, annotations);
  addRow(`Maskline, ${factor}x`, [openWithMaskline(annotations)]);
}
console.table(rows);
