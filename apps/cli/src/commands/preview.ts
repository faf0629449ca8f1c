import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { MasklineError } from '@maskline/core';
import { createLoader } from '@maskline/loader';
import writeAtomically from 'write-file-atomic';
import { Command, InvalidArgumentError } from 'commander';
import { describeFindings } from '../output/findings.js';
import { describeTally } from '../output/summary.js';
import { counted, say } from '../output/terminal.js';
import { drawPairs } from '../preview/pairs.js';
import { drawSheet, type Pair } from '../preview/sheet.js';
import { withBundledFont } from '../preview/svg.js';
import { TILE_FORMAT } from '../preview/tile.js';
import { resolveDataset } from '../resolve-dataset.js';
import { resolvePipeline } from '../resolve-pipeline.js';
import { addDataFlags, datasetOptionsOf, onErrorOption } from './data-flags.js';
import { addPipelineFlags, type PipelineFlags } from './pipeline-flags.js';
import { integerFrom } from './values.js';

interface PreviewFlags extends PipelineFlags {
  readonly out: string;
  readonly count: number;
  readonly onError: 'fail' | 'skip';
}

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
  const dataset = await resolveDataset(path, datasetOptionsOf(flags));
  say(...describeFindings(dataset.findings));
  const loader = createLoader({
    ...{ dataset, pipeline, seed, onError, options: flags.set, evaluation: flags.eval },
    // Batches of one slot, so that the counts cover little more than what is shown.
    ...{ batchSize: 1, workers: 0, prefetch: 0, collate: TILE_FORMAT },
    // A dataset with few images is shown in several epochs' draws.
    epochs: flags.eval ? 1 : count,
  });
  const pairs: Pair[] = [];
  for await (const batch of loader) {
    pairs.push(...(await drawPairs(batch, count - pairs.length, dataset)));
    if (pairs.length >= count) break;
  }
  if (pairs.length === 0) throw new MasklineError('NO_USABLE_SAMPLE', 'every image was skipped', { stage: 'preview' });
  await mkdir(dirname(out), { recursive: true });
  await writeAtomically(out, Buffer.from(await drawSheet(pairs)));

  const stats = loader.stats();
  // Only the sheet asked for masks.
  delete stats.warnings.MASK_FROM_BOX;
  const made = `${counted(stats.samples, 'sample')} with ${counted(stats.instances, 'instance')}`;
  say(`Wrote ${out}, which shows ${pairs.length} of ${made}`, ...describeTally(stats));
}
