// Scores generated results with Maskline, pycocotools and hotcoco, from files to figures, and prints time and peak memory.
//   --images N    each with 100 detections (default 5000, as val2017)
//   --repeats N   runs of each evaluator, interleaved; the median is shown (default 1)
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { venvPython } from '../../../scripts/python-env.js';
import { beside } from '../contender-process.js';
import type { Scoring } from './score-maskline.js';

const SPEED_UPS = { bbox: 8, segm: 4 };
const MEMORY_SHARE = 0.25;
const TOLERANCE = 1e-9;

const { values } = parseArgs({
  options: { images: { type: 'string', default: '5000' }, repeats: { type: 'string', default: '1' } },
});
const [images, repeats] = [Number(values.images), Number(values.repeats)];
if (!(Number.isInteger(images) && images >= 20 && Number.isInteger(repeats) && repeats > 0)) {
  throw new Error('--images must be an integer from 20, and --repeats one from 1');
}

const EVALUATORS = {
  pycocotools: [venvPython(), beside('../peers/coco_evaluators.py'), 'pycocotools'],
  hotcoco: [venvPython(), beside('../peers/coco_evaluators.py'), 'hotcoco'],
  Maskline: [process.execPath, beside('evaluate/score-maskline.js')],
};

const folder = mkdtempSync(join(tmpdir(), 'maskline-evaluate-'));
process.on('SIGINT', () => process.exit(130));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
// In a process of its own, since Linux counts the parent's memory in a child's peak.
execFileSync(process.execPath, [beside('evaluate/generate.js'), folder, String(images)]);

function medianOf(runs: readonly Scoring[]): Scoring {
  const median = (key: Exclude<keyof Scoring, 'stats'>): number =>
    runs.map((run) => run[key]).sort((a, b) => a - b)[runs.length >> 1];
  return { ...runs[0], seconds: median('seconds'), cpuSeconds: median('cpuSeconds'), peakBytes: median('peakBytes') };
}

const rows: Record<string, Record<string, number | string>> = {};
for (const [type, target] of Object.entries(SPEED_UPS)) {
  const files = [join(folder, 'truth.json'), join(folder, `${type}.json`)];
  const rounds = Array.from({ length: repeats }, () =>
    Object.values(EVALUATORS).map(
      ([command, ...args]) =>
        JSON.parse(execFileSync(command, [...args, ...files, type], { encoding: 'utf8' })) as Scoring,
    ),
  );
  const scorings = rounds[0].map((_, evaluator) => medianOf(rounds.map((round) => round[evaluator])));
  const [theirs, , ours] = scorings;
  const difference = ({ stats }: Scoring): number =>
    Math.max(...theirs.stats.map((value, i) => Math.abs(value - stats[i])));
  if (!(difference(ours) <= TOLERANCE)) throw new Error(`${type}: a figure is ${difference(ours)} from pycocotools'`);
  Object.keys(EVALUATORS).forEach((name, evaluator) => {
    const { seconds, cpuSeconds, peakBytes, stats } = scorings[evaluator];
    rows[`${type}, ${name}`] = {
      'results MB': Math.round(statSync(files[1]).size / 1e6),
      seconds: Number(seconds.toFixed(2)),
      'CPU seconds': Number(cpuSeconds.toFixed(2)),
      'peak MB': Math.round(peakBytes / 1e6),
      AP: Number(stats[0].toFixed(4)),
      'largest difference': difference(scorings[evaluator]).toExponential(0),
    };
  });
  const [speedUp, share] = [theirs.seconds / ours.seconds, ours.peakBytes / theirs.peakBytes];
  console.log(`${type}: ${speedUp.toFixed(1)}x pycocotools; target ${target}x ${speedUp >= target ? 'met' : 'MISSED'}`);
  console.log(
    `${type}: ${share.toFixed(2)} of its memory; target ${MEMORY_SHARE} ${share <= MEMORY_SHARE ? 'met' : 'MISSED'}`,
  );
}
console.table(rows);
