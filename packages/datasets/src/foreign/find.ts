import { basename, dirname, extname, join, resolve, sep } from 'node:path';
import { MasklineError } from '@maskline/core';
import { unlessBad } from '../faults.js';
import { groupBy, hasExtension, isAnyImageName, stemOf } from '../file-names.js';
import { foldersIn, isFolder, namesIn } from '../files.js';
import { readHead } from '../text-files.js';
import { fits, kindsFor, type LabelKind } from './kinds.js';

/** Files of one extension that are looked into, in one folder. Some may be empty, or be no labels. */
const FILES_TRIED = 40;
const FOLDERS_TRIED = 60;
export const LABEL_FOLDER = /label|annot|^anns?$|mask|segment|^gt|xml|json|box/i;

export interface LabelFile {
  readonly file: string;
  readonly kind: LabelKind;
}

export function unreadLabels({ file, kind }: LabelFile): MasklineError {
  const unread = kind.onRequest ? 'which is read only on request' : 'which Maskline does not read';
  const fault = kind.format ? 'which does not lie where labels are looked for' : unread;
  const reason = `${basename(file)} is ${kind.name}, ${fault}; ${kind.wayOut}, or open the images' folder with \`format: 'images'\``;
  return new MasklineError(hasExtension(file, '.json') ? 'NOT_INSTANCES' : 'UNREAD_LABELS', reason, { file });
}

/** Which tool's labels a file holds, if any. */
export async function identify(file: string): Promise<LabelFile | undefined> {
  const kinds = kindsFor(file);
  const head = kinds.length > 0 ? await readHead(file) : '';
  const kind = kinds.find((each) => fits(each, head));
  return kind && { file, kind };
}

export const isOfKind = async (file: string, kind: LabelKind): Promise<boolean> =>
  (await identify(file))?.kind === kind;

/** The first label file among those of a folder that pass a test. */
export async function labelFileIn(
  folder: string,
  isWanted: (name: string) => boolean = () => true,
): Promise<LabelFile | undefined> {
  const names = (await unlessBad(() => namesIn(folder).filter(isWanted))) ?? [];
  for (const group of groupBy(names, extname).values()) {
    for (const name of group.slice(0, FILES_TRIED)) {
      const found = await identify(join(folder, name));
      if (found) return found;
    }
  }
  return undefined;
}

/** A label file of any known tool: the path itself, or the one nearest below it. */
export async function findLabelFile(path: string): Promise<LabelFile | undefined> {
  if (!isFolder(path)) return identify(resolve(path));
  // Opened by itself, a folder named masks is a folder of images.
  const own = await labelFileIn(path, (name) => !isAnyImageName(name));
  if (own) return own;
  const folders = [path];
  for (const folder of folders) {
    const found = folder === path ? undefined : await labelFileIn(folder);
    if (found) return found;
    const below = (await unlessBad(() => foldersIn(folder, (name) => !isAnyImageName(name)))) ?? [];
    folders.push(...below.slice(0, FOLDERS_TRIED - folders.length).map((name) => join(folder, name)));
  }
  return undefined;
}

/** A label file that has the name of one of these images, beside it or in a folder for labels next to theirs. */
export async function findLabelsOf(images: readonly string[]): Promise<LabelFile | undefined> {
  for (const [folder, files] of [...groupBy(images, dirname)].slice(0, FOLDERS_TRIED)) {
    const stems = new Set(files.flatMap((file) => [stemOf(basename(file)), basename(file).normalize()]));
    for (const place of [folder, ...(await labelFoldersNear(folder))]) {
      const isLabels = (name: string): boolean =>
        stems.has(stemOf(name)) && !(place === folder && isAnyImageName(name));
      const found = await labelFileIn(place, isLabels);
      if (found) return found;
    }
  }
  return undefined;
}

/** For `set/images/train`: such as `set/labelTxt/train` and `set/labelTxt`. */
async function labelFoldersNear(folder: string): Promise<string[]> {
  const parts = folder.split(sep);
  const last = parts.findLastIndex((part) => /^((jpeg)?images?|imgs?)$/i.test(part));
  const parent = last < 0 ? folder : parts.slice(0, last).join(sep) + sep;
  const below = last < 0 ? [] : parts.slice(last + 1);
  const names = (await unlessBad(() => foldersIn(parent, (name) => LABEL_FOLDER.test(name)))) ?? [];
  return [...new Set(names.flatMap((name) => [join(parent, name, ...below), join(parent, name)]))];
}
