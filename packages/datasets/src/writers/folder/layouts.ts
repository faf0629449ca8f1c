import { join } from 'node:path';
import { isFolder, namesIn } from '../../files.js';
import { readHead } from '../../text-files.js';

/** The entries that an export has in its folder. */
export interface Layout {
  /** What a reader opens. An export is whole while this is there. */
  readonly index: string;
  readonly folders: readonly string[];
}

export const COCO_LAYOUT: Layout = { index: 'instances.json', folders: ['images'] };
export const COCO_SPLITS_LAYOUT: Layout = { index: 'annotations', folders: ['images'] };
export const YOLO_LAYOUT: Layout = { index: 'data.yaml', folders: ['images', 'labels'] };
export const LAYOUTS = [COCO_LAYOUT, COCO_SPLITS_LAYOUT, YOLO_LAYOUT];

/** Near the start of each index, with the version of what is written. */
export const MARK = 'maskline_export_version';
export const FORMAT_VERSION = 1;

/** Whether a folder holds an index of this layout that an export wrote. */
export async function holdsExport(folder: string, { index }: Layout): Promise<boolean> {
  const path = join(folder, index);
  const files = isFolder(path) ? namesIn(path).map((name) => join(path, name)) : [path];
  for (const file of files) if (!(await readHead(file)).includes(MARK)) return false;
  return files.length > 0;
}
