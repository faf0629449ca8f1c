import { createTally, MasklineError, stringifyJson } from '@maskline/core';
import type { OpenDataset } from '@maskline/datasets';
import { loadPipeline } from '@maskline/loader/engine';
import type { SegmentationForm } from '@maskline/rle-io';
import { Command, InvalidArgumentError, Option } from 'commander';
import { writeCoco } from '../export/coco-writer.js';
import type { Encoding } from '../export/images.js';
import { openSource } from '../export/source.js';
import { writeStaged } from '../export/staging.js';
import { makeViews } from '../export/views.js';
import { catchInterrupts } from '../interrupt.js';
import { describeFindings } from '../output/findings.js';
import { startProgress } from '../output/progress.js';
import { describeTally } from '../output/summary.js';
import { counted, print, say } from '../output/terminal.js';
import { resolvePipeline } from '../resolve-pipeline.js';
import { addDataFlags, datasetOptionsOf, onErrorOption } from './data-flags.js';
import { DEMO_NOTE } from './demo.js';
import { addPipelineFlags, type PipelineFlags } from './pipeline-flags.js';
import { integerFrom } from './values.js';

interface ExportFlags extends PipelineFlags, Encoding {
  readonly out: string;
  readonly overwrite?: boolean;
  readonly epochs: number;
  readonly segmentation?: SegmentationForm;
  readonly onError: 'fail' | 'skip';
  readonly json?: boolean;
}

function imageFormatNamed(text: string): Encoding['imageFormat'] {
  if (/^\.?png$/i.test(text)) return 'png';
  if (/^\.?jpe?g$/i.test(text)) return 'jpeg';
  throw new InvalidArgumentError('Allowed choices are png, jpeg.');
}

export function exportCommand(): Command {
  const imageFormat = new Option('--image-format <name>', 'for images that the pipeline changed');
  const segmentation = new Option(
    '--segmentation <form>',
    'how to write masks (default: compressed-rle, but unmoved polygons stay)',
  );
  const command = new Command('export')
    .description('write a dataset, augmented or not, as COCO images and JSON')
    .argument('[dataset]', 'an annotation file or a folder (default: the demo)')
    .requiredOption('--out <dir>', 'the folder for instances.json and images/')
    .option('--overwrite', 'replace those two if they exist')
    .option('--epochs <n>', 'the times to go through the dataset, each with new draws', integerFrom(1), 1)
    .addOption(imageFormat.choices(['png', 'jpeg']).argParser(imageFormatNamed).default('png'))
    .option('--quality <n>', 'for jpeg', integerFrom(1, 100), 95)
    .addOption(segmentation.choices(['polygons', 'rle', 'compressed-rle']))
    .addOption(onErrorOption())
    .option('--json', 'print the summary as one object on stdout');
  return addPipelineFlags(addDataFlags(command), 'identity').action(exportDataset);
}

async function exportDataset(path: string | undefined, flags: ExportFlags): Promise<void> {
  const { out, overwrite, seed, epochs, onError, imageFormat, quality, segmentation } = flags;
  const evaluation = flags.eval ?? false;
  const pipeline = resolvePipeline(flags, 'identity');
  if (path === undefined) say(DEMO_NOTE);
  const dataset = await openSource(path, datasetOptionsOf(flags));
  const { transforms } = await loadPipeline({ pipeline, options: flags.set ?? {}, collate: {}, evaluation }, dataset);
  say(...describeFindings(dataset.findings));

  const plain = flags.pipeline === undefined && (flags.recipe ?? 'identity') === 'identity' && epochs === 1;
  const keepImageIds = plain && hasNumericImageIds(dataset);
  // pycocotools would keep only one of the annotations that share an id.
  const keepAnnotationIds = plain && !dataset.findings.some(({ code }) => code === 'REPEATED_ANNOTATION_ID');
  const style = { categories: dataset.categories, plain, keepImageIds, keepAnnotationIds, segmentation };
  const tally = createTally();
  const job = { dataset, transforms, seed, epochs, evaluation, onError, imageFormat, quality, tally };
  const destination = { out, overwrite, sources: () => sourceFiles(path, dataset) };
  const signal = catchInterrupts();

  const written = await writeStaged(destination, async (paths) => {
    const progress = startProgress(epochs * dataset.length, 'images');
    const counts = await writeCoco(makeViews({ ...job, signal, progress }), paths, style).finally(() =>
      progress.stop(),
    );
    if (counts.images > 0) return counts;
    say(...describeTally(tally));
    throw new MasklineError('NO_USABLE_SAMPLE', 'every image was skipped', { stage: 'export' });
  });
  say(`Wrote ${counted(written.images, 'image')} and ${counted(written.annotations, 'annotation')} to ${out}, as COCO`);
  say(...describeTally(tally));
  if (flags.json) print(stringifyJson({ version: 1, ...written, ...tally, findings: dataset.findings }));
}

/** pycocotools takes an id that is text, as those of YOLO and VOC are, for a list of ids. */
function hasNumericImageIds(dataset: OpenDataset): boolean {
  for (let index = 0; index < dataset.length; index++) {
    if (typeof dataset.summary(index).imageId === 'string') return false;
  }
  return true;
}

function* sourceFiles(path: string | undefined, dataset: OpenDataset): Generator<string> {
  if (path !== undefined) yield path;
  for (let index = 0; index < dataset.length; index++) yield dataset.summary(index).file;
}
