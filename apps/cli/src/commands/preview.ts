import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { isMasklineError, MasklineError } from '@maskline/core';
import { Command, InvalidArgumentError } from 'commander';
import { writeWhole, writing } from '@maskline/loader/engine';
import { describeFindings } from '../output/findings.js';
import { describeTally } from '../output/summary.js';
import { counted, say } from '../output/terminal.js';
import { collectPairs } from '../preview/collect.js';
import { drawSheet } from '../preview/sheet.js';
import { withBundledFont } from '../preview/svg.js';
import { resolveDataset } from '../resolve-dataset.js';
import { resolvePipeline } from '../resolve-pipeline.js';
import { addDataFlags, datasetOptionsOf, onErrorOption } from './data-flags.js';
import { DEMO_NOTE } from './demo.js';
import { addPipelineFlags, type PipelineFlags } from './pipeline-flags.js';
import { integerFrom } from './values.js';

interface PreviewFlags extends PipelineFlags {
  readonly out: string;
  readonly count: number;
  readonly onError: 'fail' | 'skip';
}

const NO_FLIPS =
  'the sheet shows no flips, since the left and right keypoints are unknown. ' +
  'To run this recipe, give --keypoint-pairs, or --set flip=0';

function pngName(text: string): string {
  if (/\.png$/i.test(text)) return text;
  throw new InvalidArgumentError('The sheet is a PNG, so give a name that ends in .png.');
}

export function previewCommand(): Command {
  const command = new Command('preview')
    .description('draw what a pipeline makes, each image beside its source')
    .argument('[dataset]', 'an annotation file or a folder (default: the demo)')
    .requiredOption('--out <file>', 'the PNG to write', pngName)
    .option('--count <n>', 'the images to show', integerFrom(1, 64), 8)
    .addOption(onErrorOption());
  return addPipelineFlags(addDataFlags(command)).action((path: string | undefined, flags: PreviewFlags) =>
    withBundledFont(() => preview(path, flags)),
  );
}

async function preview(path: string | undefined, flags: PreviewFlags): Promise<void> {
  const { out, count, seed, onError } = flags;
  const pipeline = resolvePipeline(flags);
  if (path === undefined) say(DEMO_NOTE);
  const dataset = await resolveDataset(path, datasetOptionsOf(flags));
  say(...describeFindings(dataset.findings));
  const run = { dataset, pipeline, seed, onError, options: flags.set, evaluation: flags.eval };
  const { pairs, stats } = await collectPairs(run, count).catch((error: unknown) => {
    const unaskedFlip = flags.pipeline === undefined && flags.set?.flip === undefined;
    if (!unaskedFlip || !isMasklineError(error) || error.code !== 'UNKNOWN_KEYPOINT_PAIRS') throw error;
    // A picture is how one finds out which keypoints are pairs.
    say(`warning ${error.code}: ${NO_FLIPS}`);
    return collectPairs({ ...run, options: { ...flags.set, flip: 0 } }, count);
  });
  if (pairs.length === 0) throw new MasklineError('NO_USABLE_SAMPLE', 'every image was skipped', { stage: 'preview' });
  const sheet = await drawSheet(pairs);
  await writing(out, () => mkdir(dirname(out), { recursive: true }));
  await writeWhole(out, sheet);

  const made = `${counted(stats.samples, 'sample')} with ${counted(stats.instances, 'instance')}`;
  say(`Wrote ${out}, which shows ${pairs.length} of ${made}`, ...describeTally(stats));
}
