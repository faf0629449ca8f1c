import { readCoco } from './coco/read.js';
import { detectSource } from './detect.js';
import { readImageFolder } from './image-folder.js';
import { checkOptions, type DatasetFormat, type DatasetOptions, type PictureOptions } from './options.js';
import { buildIndex } from './store/build.js';
import { attachDataset, type OpenDataset } from './store/dataset.js';
import type { Draft } from './store/draft.js';
import { readVoc } from './voc/read.js';
import { readYolo } from './yolo/read.js';

const READERS: Record<DatasetFormat, (path: string, options: DatasetOptions) => Promise<Draft>> = {
  coco: readCoco,
  lvis: readCoco,
  yolo: readYolo,
  voc: readVoc,
  images: readImageFolder,
};

export async function readDraft(path: string, options: DatasetOptions): Promise<Draft> {
  const source = detectSource(path, options);
  return READERS[source.format](source.path, options);
}

async function open(stage: string, path: string, options: DatasetOptions): Promise<OpenDataset> {
  checkOptions(stage, path, options);
  return attachDataset(buildIndex(await readDraft(path, options)));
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
export function openImageFolder(folder: string, options: PictureOptions = {}): Promise<OpenDataset> {
  return open('openImageFolder', folder, { ...options, format: 'images' });
}
