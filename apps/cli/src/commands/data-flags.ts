import type { DatasetOptions } from '@maskline/datasets';
import { type Command, Option } from 'commander';
import { assignments, integerFrom, jsonOrText, list, listOrFile, share } from './values.js';

/** Each is named after the dataset option that it sets. */
const dataOptions = (): Option[] => [
  new Option('--images <dir>', 'the folder that image names start from (default: found near the annotations)'),
  new Option(
    '--format <name>',
    'coco, lvis, yolo, voc, class-maps, panoptic, dota, labelme, cvat, segment-anything or images (default: worked out from the path)',
  ),
  new Option('--split <name>', 'the part to open, such as train'),
  new Option('--exif <policy>', 'what to do with EXIF orientation (default: auto)').choices([
    'auto',
    'apply',
    'ignore',
  ]),
  new Option('--white-level <n>', 'the 16-bit value that becomes 255').argParser(integerFrom(1, 65535)),
  new Option('--select-categories <a,b>', 'keep only these categories').argParser(list),
  new Option('--merge-categories <new=a,b>', 'make one category of several; repeatable').argParser(assignments(list)),
  new Option('--pin-categories <a,b>', 'the category names in label order').argParser(list),
  new Option('--keypoint-pairs <json>', 'the keypoints that a mirror swaps, as in [[1,2]]').argParser(jsonOrText),
  new Option('--box-format <name>', 'what the numbers of a COCO bbox are (default: xywh)').choices([
    'xywh',
    'xyxy',
    'cxcywh',
  ]),
  new Option('--difficult <action>', 'what to do with objects marked difficult or ignore (default: keep)').choices([
    'keep',
    'crowd',
    'drop',
  ]),
  new Option('--classes <a,b|file>', 'the classes of class maps: names from the value 0 up, JSON, or a file').argParser(
    listOrFile,
  ),
  new Option('--void <n|none>', 'the value in class maps of what is not labelled (default: 255)').argParser(jsonOrText),
  new Option('--maps <dir>', "the folder of a panoptic file's PNGs (default: the one with its name)"),
  new Option('--fields <a,b>', 'keys of each annotation to carry into the batches').argParser(list),
  new Option('--image-fields <a,b>', "keys of each image's entry to carry into the batches").argParser(list),
  new Option('--tiles <size>', 'make each tile of this side one sample').argParser(integerFrom(1)),
  new Option('--tile-overlap <pixels>', 'the least that neighbouring tiles share (default: 0)').argParser(
    integerFrom(0),
  ),
  new Option('--keep-empty-tiles <share>', 'of tiles with no instance, in training (default: 0.25)').argParser(share),
  new Option('--tile-pool <n>', 'images whose tiles are shuffled together (default: 64 megapixels of them)').argParser(
    integerFrom(1),
  ),
  new Option('--clear-crowds', 'make every crowd an ordinary instance'),
  new Option('--ignore-masks', 'read boxes only'),
  new Option('--allow-outside-files', 'allow image names that lead outside the images folder'),
];

export function addDataFlags(command: Command): Command {
  for (const option of dataOptions()) command.addOption(option.helpGroup('Data options:'));
  return command;
}

/** The dataset's options among a command's parsed flags. */
export function datasetOptionsOf(flags: object): DatasetOptions {
  const names = new Set(['onError', ...dataOptions().map((option) => option.attributeName())]);
  return Object.fromEntries(Object.entries(flags).filter(([name]) => names.has(name)));
}

export const onErrorOption = (): Option =>
  new Option('--on-error <action>', 'what bad data does').choices(['fail', 'skip']).default('fail');
