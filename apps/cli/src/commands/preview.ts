import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { isMasklineError, MasklineError } from '@maskline/core';
import { Command, InvalidArgumentError, Option } from 'commander';
import { writeWhole, writing } from '@maskline/loader/engine';
import { describeFindings } from '../output/findings.js';
import { describeTally } from '../output/summary.js';
import { counted, say } from '../output/terminal.js';
import { collectGroups, indicesOf } from '../preview/collect.js';
import { type Look, PANEL_SIZES } from '../preview/marks.js';
import { drawSheet, expectSheetFits } from '../preview/sheet.js';
import { withBundledFont } from '../preview/svg.js';
import { resolveDataset } from '../resolve-dataset.js';
import { resolvePipeline } from '../resolve-pipeline.js';
import { addDataFlags, datasetOptionsOf, onErrorOption } from './data-flags.js';
import { DEMO_NOTE } from './demo.js';
import { addPipelineFlags, type PipelineFlags } from './pipeline-flags.js';
import { integerFrom, list } from './values.js';

interface PreviewFlags extends PipelineFlags, Look {
  readonly out: string;
  readonly count: number;
  readonly ids?: readonly unknown[];
  readonly onError: 'fail' | 'skip';
}

const MOST_IMAGES = 64;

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
    .option('--count <n>', 'the images to show', integerFrom(1, MOST_IMAGES), 8)
    .addOption(new Option('--ids <list>', 'show these images, by id or file name').argParser(list).conflicts('count'))
    .option('--panel-size <pixels>', "an image's longer side", integerFrom(...PANEL_SIZES), 320)
    .addOption(
      new Option('--color-by <what>', 'what has a colour of its own').choices(['class', 'instance']).default('class'),
    )
    .option('--outlines', 'draw masks with no tint and no box', false)
    .addOption(onErrorOption());
  return addPipelineFlags(addDataFlags(command)).action((path: string | undefined, flags: PreviewFlags) =>
    withBundledFont(() => preview(path, flags)),
  );
}

async function preview(path: string | undefined, flags: PreviewFlags): Promise<void> {
  const { out, ids, seed, onError, panelSize, colorBy, outlines } = flags;
  const pipeline = resolvePipeline(flags);
  if (path === undefined) say(DEMO_NOTE);
  const dataset = await resolveDataset(path, datasetOptionsOf(flags));
  say(...describeFindings(dataset.findings));
  const run = { dataset, pipeline, seed, onError, options: flags.set, evaluation: flags.eval };
  const indices = ids && indicesOf(dataset, ids.map(String));
  const wanted = { indices, count: indices ? MOST_IMAGES : flags.count };
  const look = { panelSize, colorBy, outlines };
  expectSheetFits(2 * Math.min(indices?.length ?? Infinity, wanted.count), panelSize);
  const { groups, stats } = await collectGroups(run, wanted, look).catch((error: unknown) => {
    const unaskedFlip = flags.pipeline === undefined && flags.set?.flip === undefined;
    if (!unaskedFlip || !isMasklineError(error) || error.code !== 'UNKNOWN_KEYPOINT_PAIRS') throw error;
    // A picture is how one finds out which keypoints are pairs.
    say(`warning ${error.code}: ${NO_FLIPS}`);
    return collectGroups({ ...run, options: { ...flags.set, flip: 0 } }, wanted, look);
  });
  if (groups.length === 0) throw new MasklineError('NO_USABLE_SAMPLE', 'every image was skipped', { stage: 'preview' });
  const sheet = await drawSheet(groups, panelSize);
  await writing(out, () => mkdir(dirname(out), { recursive: true }));
  await writeWhole(out, sheet);

  const made = `${counted(stats.samples, 'sample')} with ${counted(stats.instances, 'instance')}`;
  say(`Wrote ${out}, which shows ${groups.length} of ${made}`, ...describeTally(stats));
}
