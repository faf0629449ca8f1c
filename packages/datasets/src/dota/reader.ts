import { unlessBad } from '../faults.js';
import { hasExtension } from '../file-names.js';
import { isFolder } from '../files.js';
import type { DatasetOptions } from '../options.js';
import type { Reader, Source } from '../readers/reader.js';
import { hasLabelFiles } from '../yolo/read-split.js';
import { yoloReader } from '../yolo/reader.js';
import { dotaCategories } from './classes.js';
import { type DotaSplit, dotaSplitsBeside, findDotaSplits } from './layout.js';
import { readDotaSplit } from './read-split.js';

/** DOTA's text files of rotated boxes, as DOTA, mmrotate and Roboflow lay them out. */
export const dotaReader: Reader<DotaSplit> = {
  // Roboflow adds a data.yaml.
  refines: yoloReader,

  async recognise(path, options): Promise<Source[]> {
    if (!isFolder(path) && !hasExtension(path, '.yaml', '.yml')) return [];
    if (findDotaSplits(path, options, options.format !== undefined).length === 0) return [];
    if (options.format) return [{ path, sign: 'plain' }];
    // Converters leave DOTA's files beside their own, so any other format goes first.
    return (await hasYoloLabels(path, options)) ? [] : [{ path, sign: 'possible' }];
  },

  splits: (path, options) => findDotaSplits(path, options, options.format !== undefined),
  beside: dotaSplitsBeside,
  read: readDotaSplit,
  categories: dotaCategories,
};

async function hasYoloLabels(path: string, options: DatasetOptions): Promise<boolean> {
  for (const source of await yoloReader.recognise(path, options)) {
    if (await unlessBad(async () => hasLabelFiles(await yoloReader.splits(source.path, options)))) return true;
  }
  return false;
}
