import { basename, dirname, join, relative, resolve } from 'node:path';
import { hasExtension, withoutExtension, withSlashes } from '../file-names.js';
import { foldersIn, isFolder, namesIn, subFolder } from '../files.js';
import { isOfKind, unreadLabels } from '../foreign/find.js';
import { COCO, fits, LABELME, SEGMENT_ANYTHING } from '../foreign/kinds.js';
import type { Reader, Split } from '../readers/reader.js';
import { isOtherWordFor, isSplitName, splitWordIn, wordsOf } from '../readers/split-names.js';
import { readHead } from '../text-files.js';
import { peekCategories } from './peek-categories.js';
import { readCocoFile } from './read-file.js';

/** Files that lie among datasets without being annotations. */
const NOT_ANNOTATIONS = /^(notes|package(-lock)?|tsconfig|meta(data)?|dataset_info|captions_.*)\.json$/i;
/** What COCO and CVAT put beside an instances file, about the same images. */
const COMPANION = /^(person_keypoints|captions|panoptic|stuff|labels|image_info)(?=[_.])/i;
/** In a folder with more, each JSON file is one image's. */
const MAX_FILES = 64;

/** COCO instances or keypoints, LVIS, or one image in Segment Anything's layout. A file is a split. */
export const cocoReader: Reader = {
  takesBoxFormat: true,

  async recognise(path, { format, split }) {
    if (!isFolder(path)) return format || (await mayBeCoco(path)) ? [{ path, sign: 'plain' }] : [];
    const found = await filesIn(path, split);
    const { files, areCoco } = found;
    if (files.length === 0 || (!format && chooseFiles(path, found, split).areOneDataset)) return [];
    const isPlain = files.some((file) => !splitFolderOf(path, file) || (split && namesSplit(file, split)));
    return [{ path, sign: !areCoco ? 'possible' : isPlain ? 'plain' : 'nested' }];
  },

  async splits(path, { split }) {
    if (!isFolder(path)) {
      const isNamed = split !== undefined && (namesSplit(path, split) || isOtherWordFor(split, wordOf(path) ?? ''));
      return [splitOf(path, isNamed ? split : undefined)];
    }
    const { chosen, asked, areOneDataset } = chooseFiles(path, await filesIn(path, split), split);
    if (areOneDataset) throw unreadLabels({ file: chosen[0], kind: SEGMENT_ANYTHING });
    const words = chosen.map((file) => splitFolderOf(path, file) ?? splitWordIn(basename(file)));
    return chosen.map((file, i) => {
      if (asked.length === 1 && asked[0] === file) return splitOf(file, split);
      if (words[i] !== undefined && words.indexOf(words[i]) === words.lastIndexOf(words[i]))
        return splitOf(file, words[i]);
      return splitOf(file, chosen.length > 1 ? withSlashes(withoutExtension(relative(path, file))) : undefined);
    });
  },

  read: readCocoFile,
  categories: ({ path }) => peekCategories(path),
};

async function mayBeCoco(file: string): Promise<boolean> {
  if (!hasExtension(file, '.json')) return false;
  const head = await readHead(file);
  if (head.startsWith('[')) return !(await isOfKind(file, SEGMENT_ANYTHING));
  return !fits(LABELME, head) || fits(COCO, head);
}

/** The files that are splits. Several of Segment Anything's are not: together they are one dataset. */
function chooseFiles(
  folder: string,
  { files, areOneImageEach }: Awaited<ReturnType<typeof filesIn>>,
  split?: string,
): { chosen: string[]; asked: string[]; areOneDataset: boolean } {
  const asked = withoutCompanions(split === undefined ? [] : files.filter((file) => namesSplit(file, split)));
  const main = withoutCompanions(files);
  const near = split === undefined ? main.filter((file) => !splitFolderOf(folder, file)) : [];
  const chosen = near.length > 0 ? near : [...new Set([...main, ...asked])];
  return { chosen, asked, areOneDataset: areOneImageEach && chosen.length > 1 && asked.length !== 1 };
}

function splitOf(file: string, name?: string): Split {
  const family = wordsOf(basename(file).toLowerCase()).filter((word) => !isSplitName(word));
  return { name, path: file, categorySource: resolve(file), family: family.join() };
}

const withFolder = (file: string): string => join(basename(dirname(resolve(file))), basename(file));
const wordOf = (file: string): string | undefined => splitWordIn(withFolder(file));

/** `val` matches `instances_val2017.json` and `val/_annotations.coco.json`, but not `trainval.json`. */
function namesSplit(file: string, split: string): boolean {
  const words = wordsOf(withFolder(file).toLowerCase());
  return words.some((word) => [word, word.replace(/\d+$/, '')].includes(split.toLowerCase()));
}

/** The folder directly below the dataset's that holds a file, unless it is `annotations`. */
function splitFolderOf(folder: string, file: string): string | undefined {
  const [first, ...rest] = withSlashes(relative(folder, file)).split('/');
  return rest.length > 0 && first.toLowerCase() !== 'annotations' ? first : undefined;
}

function withoutCompanions(files: readonly string[]): string[] {
  const instancesOf = (file: string): string => join(dirname(file), basename(file).replace(COMPANION, 'instances'));
  return files.filter((file) => !COMPANION.test(basename(file)) || !files.includes(instancesOf(file)));
}

/** The COCO files in a folder, in its `annotations` and in its splits' folders; or else any JSON files there. */
async function filesIn(
  folder: string,
  split?: string,
): Promise<{ files: string[]; areCoco: boolean; areOneImageEach: boolean }> {
  const isAsked = (name: string): boolean => name.toLowerCase() === split?.toLowerCase();
  const below = foldersIn(folder, (name) => isSplitName(name) || isAsked(name)).map((name) => join(folder, name));
  const places = new Set([folder, ...below].flatMap((place) => [place, subFolder(place, 'annotations') ?? place]));
  const all = [...places].flatMap((place) => {
    const names = namesIn(place).filter((name) => hasExtension(name, '.json') && !NOT_ANNOTATIONS.test(name));
    const isNamed = (name: string): boolean => split !== undefined && namesSplit(`/${name}`, split);
    const tried = new Set([...names.slice(0, MAX_FILES), ...names.filter(isNamed).slice(0, MAX_FILES)]);
    return [...tried].map((name) => join(place, name));
  });
  const files: string[] = [];
  let oneImageFiles = 0;
  for (const file of all) {
    const head = await readHead(file);
    const isOneImage = head.startsWith('{') && fits(SEGMENT_ANYTHING, head) && !/"images"\s*:/.test(head);
    // Licences can fill the start of a file, and an empty or damaged file of a split must still be reported.
    const isNamedSo = /^(instances|_annotations\.coco)[_.]/i.test(basename(file));
    if (isOneImage || isNamedSo || fits(COCO, head) || /^\{\s*"(info|licenses)"/.test(head)) files.push(file);
    if (isOneImage) oneImageFiles++;
  }
  const areCoco = files.length > 0;
  return { files: areCoco ? files : all, areCoco, areOneImageEach: areCoco && oneImageFiles === files.length };
}
