// Opens generated COCO files with Maskline and with pycocotools, and prints time and peak memory.
//   --annotations N   the base size (default 880000, about COCO's training set)
//   --repeats N       runs of each reader at that size, interleaved; the median is shown (default 3)
//   --ten-times       also opens files 3 and 10 times that size; needs 5 GB of disk
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { installRequirements, venvPython } from '../../scripts/python-env.js';
import { generateInstances } from './generate.js';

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

const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const megabytes = (bytes) => Math.round(bytes / 1e6);
const median = (runs, key) => runs.map((run) => run[key]).sort((a, b) => a - b)[runs.length >> 1];

const folder = mkdtempSync(join(tmpdir(), 'maskline-large-'));
const file = join(folder, 'instances.json');
const rows = {};
// Ctrl-C must still delete the big file.
process.on('SIGINT', () => process.exit(130));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));

function measure(annotations, command, ...args) {
  const result = JSON.parse(execFileSync(command, args, { encoding: 'utf8' }));
  if (result.annotations !== annotations) throw new Error(`${args[0]} read ${result.annotations} of ${annotations}`);
  return result;
}

function addRow(name, runs) {
  const [seconds, peakBytes, { annotations }] = [median(runs, 'seconds'), median(runs, 'peakBytes'), runs[0]];
  rows[name] = {
    annotations,
    'file MB': megabytes(statSync(file).size),
    seconds: Number(seconds.toFixed(2)),
    'peak MB': megabytes(peakBytes),
    'µs each': Number(((1e6 * seconds) / annotations).toFixed(1)),
    'bytes each': Math.round(peakBytes / annotations),
  };
  console.error(`${name}: ${seconds.toFixed(1)} s, ${megabytes(peakBytes)} MB`);
  return { seconds, peakBytes };
}

if (!existsSync(venvPython())) installRequirements(here('../../peers/requirements.txt'));
await generateInstances(file, base);
const [ourRuns, theirRuns] = [[], []];
for (let run = 0; run < repeats; run++) {
  theirRuns.push(measure(base, venvPython(), here('open_pycocotools.py'), file));
  ourRuns.push(measure(base, process.execPath, here('open-maskline.js'), file, run === 0 ? '3' : '0'));
}
const [theirs, ours] = [addRow('pycocotools', theirRuns), addRow('Maskline', ourRuns)];
for (const factor of [PAST_STRING_LIMIT, ...(values['ten-times'] ? [3, 10] : [])]) {
  const annotations = Math.round(base * factor);
  await generateInstances(file, annotations);
  addRow(`Maskline, ${factor}x`, [measure(annotations, process.execPath, here('open-maskline.js'), file)]);
}

const [speedUp, memoryShare] = [theirs.seconds / ours.seconds, ours.peakBytes / theirs.peakBytes];
const { indexBytes, workerBytes } = ourRuns[0];
const verdict = (met) => (met ? 'met' : 'MISSED');
console.table(rows);
console.log(
  `Speed:   ${speedUp.toFixed(1)}x pycocotools; target ${TARGETS.speedUp}x ${verdict(speedUp >= TARGETS.speedUp)}`,
);
console.log(
  `Memory:  ${memoryShare.toFixed(2)} of pycocotools; target ${TARGETS.memoryShare} ${verdict(memoryShare <= TARGETS.memoryShare)}`,
);
console.log(
  `Workers: the index is ${megabytes(indexBytes)} MB; workers that read it all added ${workerBytes.map(megabytes).join(', ')} MB`,
);
console.log(`Samples: ${median(ourRuns, 'getMicroseconds').toFixed(0)} µs to build one`);
