import { Command, InvalidArgumentError, Option } from 'commander';
import type { ExportFlags } from '../export/run.js';
import { addDataFlags, onErrorOption } from './data-flags.js';
import { addPipelineFlags } from './pipeline-flags.js';
import { integerFrom } from './values.js';

function imageFormatNamed(text: string): ExportFlags['imageFormat'] {
  if (/^\.?png$/i.test(text)) return 'png';
  if (/^\.?jpe?g$/i.test(text)) return 'jpeg';
  throw new InvalidArgumentError('Allowed choices are png, jpeg.');
}

function namedShares(text: string): ExportFlags['splits'] {
  const pairs = text.split(',').map((pair) => pair.split('=').map((side) => side.trim()));
  const shares = Object.fromEntries(pairs.map(([name, share]) => [name, Number(share)]));
  const isSound = (pair: string[]): boolean => pair.length === 2 && shares[pair[0]] > 0;
  if (pairs.every(isSound) && Object.keys(shares).length === pairs.length) return shares;
  throw new InvalidArgumentError('Give each name once, with a fraction or a number of images: train=0.8,val=0.2.');
}

export function exportCommand(): Command {
  const task = new Option('--task <name>', 'what a YOLO line holds (default: worked out from the labels)');
  const imageFormat = new Option('--image-format <name>', 'for images that the pipeline changed');
  const segmentation = new Option(
    '--segmentation <form>',
    'how to write masks in COCO (default: compressed-rle, but unmoved polygons stay)',
  );
  const command = new Command('export')
    .description('write a dataset, augmented or not, as COCO or YOLO')
    .argument('[dataset]', 'an annotation file or a folder (default: the demo)')
    .requiredOption('--out <dir>', 'the folder for the labels and images/')
    .addOption(new Option('--to <format>', 'the format to write').choices(['coco', 'yolo']).default('coco'))
    .addOption(task.choices(['detect', 'segment', 'pose', 'obb']))
    .option('--splits <shares>', 'deal the images to splits by --seed, as in train=0.8,val=0.2', namedShares)
    .option('--skip-empty', 'leave out the images that would have no label')
    .option('--overwrite', 'replace an earlier export')
    .option('--epochs <n>', 'the times to go through the dataset, each with new draws', integerFrom(1), 1)
    .addOption(imageFormat.choices(['png', 'jpeg']).argParser(imageFormatNamed).default('png'))
    .option('--quality <n>', 'for jpeg', integerFrom(1, 100), 95)
    .addOption(segmentation.choices(['polygons', 'rle', 'compressed-rle']))
    .addOption(onErrorOption())
    .option('--json', 'print the summary as one object on stdout');
  // Other commands need not load the writers.
  return addPipelineFlags(addDataFlags(command), 'identity').action(
    async (path: string | undefined, flags: ExportFlags) =>
      (await import('../export/run.js')).exportDataset(path, flags),
  );
}
