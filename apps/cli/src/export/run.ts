import { stringifyJson } from '@maskline/core';
import { infoOf } from '@maskline/core/engine';
import { type PipelineRunner, writeDataset, type WriteOptions, type WriteReport } from '@maskline/datasets/writers';
import { loadPipeline, runSlot } from '@maskline/loader/engine';
import { datasetOptionsOf } from '../commands/data-flags.js';
import { DEMO_NOTE } from '../commands/demo.js';
import type { PipelineFlags } from '../commands/pipeline-flags.js';
import { catchInterrupts } from '../interrupt.js';
import { describeFindings } from '../output/findings.js';
import { type Progress, startProgress } from '../output/progress.js';
import { describeTally } from '../output/summary.js';
import { aligned, counted, print, say } from '../output/terminal.js';
import { resolvePipeline } from '../resolve-pipeline.js';
import { openSource, type Source } from './source.js';

export interface ExportFlags extends PipelineFlags, Omit<WriteOptions, 'pipeline' | 'seed'> {
  readonly epochs: number;
  readonly split?: string;
  readonly json?: boolean;
}

export async function exportDataset(path: string | undefined, flags: ExportFlags): Promise<void> {
  const { out, to, task, segmentation, splits, seed, skipEmpty, overwrite, onError, imageFormat, quality } = flags;
  const evaluation = flags.eval ?? false;
  const chosen = { pipeline: resolvePipeline(flags, 'identity'), options: flags.set ?? {}, collate: {}, evaluation };
  if (path === undefined) say(DEMO_NOTE);
  const source = await openSource(path, datasetOptionsOf(flags), splits !== undefined);
  const datasets = 'whole' in source ? [source.whole] : Object.values(source.splits);
  const { transforms } = await loadPipeline(chosen, datasets[0]);
  const findings = datasets.flatMap((dataset) => dataset.findings);
  say(...describeFindings(findings));

  const info = infoOf(datasets[0]);
  const pipeline: PipelineRunner = {
    epochs: flags.epochs,
    plain: flags.pipeline === undefined && (flags.recipe ?? 'identity') === 'identity' && flags.epochs === 1,
    run: (job, slot, tally) => runSlot({ ...job, info, transforms, seed, evaluation }, slot, tally),
  };
  let progress: Progress | undefined;
  const onProgress = (done: number, total: number): void => {
    if (done === 0) progress = startProgress(total, 'images');
    else progress?.advance();
  };
  const options = { out, to, task, segmentation, splits, seed, skipEmpty, overwrite, onError, imageFormat, quality };
  const running = { pipeline, onProgress, signal: catchInterrupts() };
  const report = await writeDataset(toWrite(source, flags), { ...options, ...running }).finally(() => progress?.stop());
  say(...describeReport(report, out), ...describeTally(report));
  if (flags.json) print(stringifyJson({ version: 1, ...report, findings }));
}

/** Every YOLO image is in some split, and one that was opened as a test or validation split must not pass for training. */
function toWrite(source: Source, { to, split = '', splits }: ExportFlags): Parameters<typeof writeDataset>[0] {
  if ('splits' in source) return source.splits;
  const role = /^(val|test)/i.exec(split)?.[0].toLowerCase();
  return to === 'yolo' && role && !splits ? { [role]: source.whole } : source.whole;
}

const describeCounts = ({ images, annotations }: Pick<WriteReport, 'images' | 'annotations'>): string =>
  `${counted(images, 'image')} and ${counted(annotations, 'annotation')}`;

function describeReport(report: WriteReport, out: string): string[] {
  const format = report.task ? `YOLO for the task ${report.task}` : 'COCO';
  const splits = Object.entries(report.splits ?? {}).map(([name, counts]) => [name, describeCounts(counts)] as const);
  return [`Wrote ${describeCounts(report)} to ${out}, as ${format}`, ...aligned(splits)];
}
