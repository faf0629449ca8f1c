import { dirname, join, resolve } from 'node:path';
import { byComposedName, isAnyImageName, withSlashes } from '../file-names.js';
import { filesBelow, isFolder, pathsIn } from '../files.js';
import { matchByBaseName } from '../find-images.js';
import { MAX_LIST_SIZE, readLines } from '../text-files.js';
import type { YoloSplit } from './layout.js';
import { type Claim, findPath } from './paths.js';

/** An image of a split. One that is not there has its path as written. */
export interface ListedImage extends Claim {
  /** The text file that names it. */
  readonly list?: string;
}

export async function listImages(split: YoloSplit): Promise<ListedImage[]> {
  const images = new Map<string, ListedImage>();
  for (const source of split.sources) {
    const isList = !isFolder(source) && !isAnyImageName(source);
    for (const image of isList ? await imagesOfList(source, split) : imagesAt(source, split.name)) {
      if (!images.has(image.path)) images.set(image.path, image);
    }
  }
  const listed = [...images.values()];
  return split.sorted ? listed.sort((a, b) => byComposedName(a.path, b.path)) : listed;
}

function imagesAt(source: string, split?: string): ListedImage[] {
  const paths = isFolder(source) ? filesBelow(source).filter(isAnyImageName).map(pathsIn(source)) : [join(source)];
  return paths.map((path) => ({ path, written: path, how: 'written', split }));
}

async function imagesOfList(list: string, { root, name: split }: YoloSplit): Promise<ListedImage[]> {
  const lines = (await readLines(list, MAX_LIST_SIZE)).filter(Boolean).map(withSlashes);
  const roots = [...new Set([dirname(list), root])];
  const found = lines.map((written) => findPath(roots, written));
  const moves = found.includes(undefined) ? await matchByBaseName({ folder: root, split }, lines) : undefined;
  return lines.map((written, i) => {
    const moved = moves?.get(written);
    const path = moved === undefined ? resolve(dirname(list), written) : join(root, moved);
    return { written, split, list, ...(found[i] ?? { path, how: moved === undefined ? 'written' : 'doubtful' }) };
  });
}
