import { basename, dirname, join, posix, resolve } from 'node:path';
import { hasExtension, isAnyImageName, stemOf, withoutExtension, withSlashes } from '../file-names.js';
import { filesByStem, foldersIn, isFile, namesIn, subFolder } from '../files.js';
import type { DatasetOptions } from '../options.js';
import type { Split } from '../readers/reader.js';
import { isSplitName } from '../readers/split-names.js';
import { MAX_LIST_SIZE, readLines } from '../text-files.js';

/** Where one split of a VOC dataset lies. */
export interface VocSplit extends Split {
  readonly xmlFolder: string;
  /** The folder that has `JPEGImages` and `SegmentationObject`. */
  readonly root: string;
  /** Where its images may be. */
  readonly imageFolders: readonly string[];
  /** A text file that names its images. Without one, it has every XML file of its folder. */
  readonly list?: string;
}

const isXml = (name: string): boolean => hasExtension(name, '.xml');
export const xmlFilesIn = (folder: string): Map<string, string> => filesByStem(folder, isXml);

/** All XML files as one, if there are any at the top; the lists of names; and the folders of XML files. */
export function vocSplits(path: string, { split: asked }: DatasetOptions): VocSplit[] {
  const given = resolve(path);
  const root = basename(given).toLowerCase() === 'annotations' ? dirname(given) : given;
  const top = subFolder(root, 'Annotations') ?? root;
  const at = (base: string, xmlFolder: string, name?: string): VocSplit => {
    const usual = [base, root].flatMap((each) => [subFolder(each, 'JPEGImages'), subFolder(each, 'images')]);
    const own = usual.map((folder) => (folder && name && subFolder(folder, name)) || folder);
    const imageFolders = [...own, xmlFolder, base].filter((folder) => folder !== undefined);
    return { name, path, root: base, xmlFolder, imageFolders, categorySource: xmlFolder };
  };
  const isWanted = (name: string): boolean => isSplitName(name) || name.toLowerCase() === asked?.toLowerCase();
  const folders = [...new Set([top, root])]
    .flatMap((parent) =>
      foldersIn(parent, isWanted).map((name) => {
        const own = subFolder(join(parent, name), 'Annotations');
        if (own) return at(join(parent, name), own, name);
        const split = at(root, join(parent, name), name);
        const images = subFolder(split.xmlFolder, 'images');
        return images ? { ...split, imageFolders: [...split.imageFolders, images] } : split;
      }),
    )
    .filter(({ xmlFolder }) => namesIn(xmlFolder).some(isXml));
  if (folders.length > 0 && !namesIn(top).some(isXml)) return folders;
  const whole = at(root, top);
  const lists = [...listsOf(root, asked)].map(([name, list]) => ({ ...whole, name, list }));
  const all = top === root ? [...folders, ...lists] : [...lists, ...folders];
  return [whole, ...all.filter(({ name }, i) => all.findIndex((other) => other.name === name) === i)];
}

/** The lists under `ImageSets/Main` or `ImageSets/Segmentation`. Those for one class, as `dog_val`, count if asked for. */
function listsOf(root: string, asked?: string): Map<string, string> {
  const sets = subFolder(root, 'ImageSets') ?? root;
  const folders = [subFolder(sets, 'Main'), subFolder(sets, 'Segmentation'), sets].filter((each) => each !== undefined);
  const lists = new Map<string, string>();
  for (const folder of folders) {
    const files = namesIn(folder).filter((name) => hasExtension(name, '.txt') && !name.includes('_'));
    const usual = files.filter((name) => folder !== root || isSplitName(withoutExtension(name)));
    for (const file of asked === undefined ? usual : [...usual, `${asked}.txt`]) {
      const name = withoutExtension(file);
      if (!lists.has(name) && isFile(join(folder, file))) lists.set(name, join(folder, file));
    }
  }
  return lists;
}

/** The stems that a list names. */
export async function readImageSet(list: string, xmlFiles: ReadonlyMap<string, string>): Promise<string[]> {
  // A list for one class follows each name with 1 or 0 where the class is present, and -1 where it is not.
  const lines = (await readLines(list, MAX_LIST_SIZE)).filter((line) => line !== '' && !/\s-1$/.test(line));
  return lines.map((line) => {
    if (xmlFiles.has(line.normalize())) return line.normalize();
    const name = line.replace(/\s+[01]$/, '');
    const stem = isAnyImageName(name) || isXml(name) ? stemOf(name) : name.normalize();
    // Some lists hold paths, and PaddleDetection's hold the image's and then the XML file's.
    const last = posix.basename(withSlashes(stem));
    return xmlFiles.has(last) && /^(.*\.xml|(.*[\\/])?(JPEGImages|images)[\\/][^\\/]*)$/i.test(name) ? last : stem;
  });
}
