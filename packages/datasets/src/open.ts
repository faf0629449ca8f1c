import { checkOptions, type DatasetOptions, type PictureOptions } from './options.js';
import { findDataset } from './readers/choose-reader.js';
import { chooseSplit } from './readers/choose-split.js';
import { readSplit } from './readers/read-split.js';
import { mustBeApart } from './readers/split-names.js';
import { buildIndex } from './store/build.js';
import { attachDataset, type OpenDataset } from './store/dataset.js';
import { takeTiling } from './tiles/options.js';
import { withTiling } from './views/tiled.js';

async function open(stage: string, path: string, options: DatasetOptions): Promise<OpenDataset> {
  checkOptions(stage, path, options);
  const found = await findDataset(path, options);
  const split = chooseSplit(path, found.splits, options.split);
  const draft = await readSplit(found, split, options);
  const names = found.splits.flatMap(({ name }) => name ?? []);
  const apart = names.filter((name) => names.some((other) => mustBeApart(name, other)));
  if (split.name === undefined && apart.length > 0) {
    draft.findings.warn('SPLITS_MERGED', `the splits ${apart.join(', ')} are opened as one`, { file: path });
  }
  const dataset = attachDataset(buildIndex(draft));
  const { tiling } = takeTiling(stage, options);
  return tiling ? withTiling(dataset, tiling) : dataset;
}

/** Opens a COCO or LVIS file, a YOLO data.yaml, or a folder that holds one of those, Pascal VOC, or only images. */
export function openDataset(path: string, options: DatasetOptions = {}): Promise<OpenDataset> {
  return open('openDataset', path, options);
}

/** Opens a COCO or LVIS instances or keypoints file of any size. */
export function openCoco(path: string, options: Omit<DatasetOptions, 'format'> = {}): Promise<OpenDataset> {
  return open('openCoco', path, { ...options, format: 'coco' });
}

/** Opens the images in and below a folder, with no labels. Each one's id is its name from that folder. */
export function openImageFolder(
  folder: string,
  options: PictureOptions & Pick<DatasetOptions, 'onProgress'> = {},
): Promise<OpenDataset> {
  return open('openImageFolder', folder, { ...options, format: 'images' });
}
