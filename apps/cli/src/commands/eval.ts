import { stringifyJson } from '@maskline/core';
import { scanResults } from '@maskline/datasets';
import { createEvaluator, type EvaluateOptions, type Evaluation, type ResultInput } from '@maskline/evaluate';
import { Command } from 'commander';
import { describeFindings } from '../output/findings.js';
import { aligned, counted, print, say } from '../output/terminal.js';
import { resolveDataset } from '../resolve-dataset.js';
import { addDataFlags, datasetOptionsOf, onErrorOption } from './data-flags.js';
import { addScoringFlags, scoringOptionsOf } from './scoring-flags.js';
import { share } from './values.js';

const WORST_SHOWN = 10;

/** As in pycocotools, a perfect AP may be 0.9999999999999998. */
const ROUNDING = 1e-12;

/** Scoring opens no image. */
const ABOUT_IMAGE_FILES = ['IMAGES_NOT_FOUND', 'IMAGE_FOUND_BY_NAME'];

interface Flags extends EvaluateOptions {
  readonly minAp?: number;
  readonly json?: boolean;
}

export function evalCommand(): Command {
  const command = new Command('eval')
    .description("score a COCO results file by COCO's metrics")
    .argument('<dataset>', 'an annotation file or a folder, in any format')
    .argument('<results>', 'a JSON list of results')
    .option('--min-ap <share>', 'exit with status 1 if AP is lower; from 0 to 1', share)
    .addOption(onErrorOption())
    .option('--json', 'print the figures as one object on stdout');
  return addDataFlags(addScoringFlags(command)).action(score);
}

async function score(path: string, results: string, flags: Flags): Promise<void> {
  const { type, minAp } = flags;
  const dataset = await resolveDataset(path, datasetOptionsOf(flags));
  const evaluator = await createEvaluator(dataset, scoringOptionsOf(flags));
  await scanResults<ResultInput>(results, (result) => evaluator.add(result));
  const { table, ...evaluation } = evaluator.summarize();
  const findings = [
    ...dataset.findings.filter(({ code }) => !ABOUT_IMAGE_FILES.includes(code)),
    ...evaluation.findings,
  ];
  say(...describeFindings(findings));
  if (flags.json) print(stringifyJson({ version: 1, ...evaluation, findings }));
  else {
    const heading = `${type}: ${counted(evaluation.results, 'result')} on ${counted(evaluation.images, 'image')}`;
    print(heading, ...table.split('\n'), ...describeWorst(evaluation.classes));
  }
  const { AP } = evaluation.metrics;
  if (minAp === undefined || AP >= minAp - ROUNDING) return;
  say(
    AP < 0 ? 'There is no AP for --min-ap: the dataset has nothing to find.' : `AP ${AP} is under --min-ap ${minAp}.`,
  );
  process.exitCode = 1;
}

/** Of two classes with one AP, the more frequent comes first. */
function describeWorst(classes: Evaluation['classes']): string[] {
  const scored = classes
    .filter(({ metrics }) => metrics.AP >= 0)
    .sort((a, b) => a.metrics.AP - b.metrics.AP || b.truths - a.truths);
  if (scored.length === 0) return [];
  const rows = scored.slice(0, WORST_SHOWN).map(({ name, metrics, truths, detections }) => {
    const figures = ['AP', 'AP50', 'AR'].map((key) => `${key} ${metrics[key].toFixed(3)}`);
    return [
      name,
      [...figures, `${counted(truths, 'object')}, ${counted(detections, 'detection')}`].join('  '),
    ] as const;
  });
  const isCut = scored.length > WORST_SHOWN;
  const heading = isCut
    ? `The worst ${WORST_SHOWN} of ${scored.length} classes; --json lists all:`
    : 'Classes, worst first:';
  return ['', heading, ...aligned(rows)];
}
