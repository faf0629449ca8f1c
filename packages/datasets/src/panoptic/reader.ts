import { basename, dirname, join, resolve } from 'node:path';
import { peekCategories } from '../coco/peek-categories.js';
import { cocoReader } from '../coco/reader.js';
import { unlessBad } from '../faults.js';
import { hasExtension, withoutExtension } from '../file-names.js';
import { foldersIn, isFolder, namesIn, statOf, subFolder } from '../files.js';
import { fits, PANOPTIC } from '../foreign/kinds.js';
import type { Reader } from '../readers/reader.js';
import { isSplitName, splitWordIn, wordsOf } from '../readers/split-names.js';
import { readHead, readPart } from '../text-files.js';
import { readPanopticFile } from './read-file.js';

/** COCO's own files start with their images, and end with annotations and then categories. */
const TAIL_BYTES = 2 ** 19;
/** In a folder with more, each JSON file is one image's. */
const MAX_FILES = 64;

/** COCO panoptic: a JSON file for each split, with a folder of PNGs. */
export const panopticReader: Reader = {
  refines: cocoReader,

  async recognise(path, options) {
    if (!isFolder(path)) return options.format || (await isPanoptic(path)) ? [{ path, sign: 'plain' }] : [];
    const files = await panopticFilesIn(path);
    if (files.length === 0) return [];
    // Beside files of instances, those are what the folder stands for.
    const others = options.format ? [] : await unlessBad(() => cocoReader.splits(path, {}));
    return others?.every((split) => files.includes(split.path)) ? [{ path, sign: 'plain' }] : [];
  },

  async splits(path, options) {
    if (!isFolder(path)) return cocoReader.splits(path, options);
    const files = await panopticFilesIn(path);
    const words = files.map((file) => splitWordIn(join(basename(dirname(resolve(file))), basename(file))));
    return files.map((file, i) => {
      const isOwnWord = words[i] !== undefined && words.indexOf(words[i]) === words.lastIndexOf(words[i]);
      const name = isOwnWord || files.length === 1 ? words[i] : withoutExtension(basename(file));
      const family = wordsOf(basename(file).toLowerCase()).filter((word) => !isSplitName(word));
      return { name, path: file, categorySource: resolve(file), family: family.join() };
    });
  },

  read: readPanopticFile,
  categories: ({ path }) => peekCategories(path),
};

async function isPanoptic(file: string): Promise<boolean> {
  if (!hasExtension(file, '.json')) return false;
  const head = await readHead(file);
  if (!head.startsWith('{')) return false;
  const size = statOf(file)?.size ?? 0;
  const tail = await unlessBad(() => readPart(file, Math.max(0, size - TAIL_BYTES), Math.min(size, TAIL_BYTES)));
  const text = head + (tail?.toString('latin1') ?? '');
  return fits(PANOPTIC, text) && !/"segmentation"\s*:/.test(text);
}

/** In a folder, in its `annotations` and in its splits' folders. */
async function panopticFilesIn(folder: string): Promise<string[]> {
  const places = [folder, ...foldersIn(folder, isSplitName).map((name) => join(folder, name))];
  const files: string[] = [];
  for (const place of places.flatMap((each) => [each, subFolder(each, 'annotations') ?? []].flat())) {
    const names = namesIn(place).filter((name) => hasExtension(name, '.json'));
    for (const name of names.length > MAX_FILES ? [] : names) {
      if (await isPanoptic(join(place, name))) files.push(join(place, name));
    }
  }
  return files;
}
