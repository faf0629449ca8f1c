// Where the files lie in a format that has one JSON file for each image.
import { basename, dirname, join, resolve } from 'node:path';
import { unlessBad } from '../faults.js';
import { groupBy, hasExtension, isAnyImageName } from '../file-names.js';
import { filesBelow, foldersIn, isFolder, namesIn } from '../files.js';
import { isOfKind, LABEL_FOLDER } from '../foreign/find.js';
import type { LabelKind } from '../foreign/kinds.js';
import type { DatasetOptions } from '../options.js';
import type { Source, Split } from '../readers/reader.js';
import { isSplitName } from '../readers/split-names.js';

const FILES_TRIED = 20;
const FOLDERS_TRIED = 60;

export interface FolderSplit extends Split {
  /** The folder that was opened, or that of the file that was. */
  readonly root: string;
  /** Its files lie in and below these. Without any, `path` is its one file. */
  readonly folders: readonly string[];
}

/** The folder that images may lie in: labels in `set/labels` or `set/labels/train` name theirs in `set/images`. */
export function datasetFolderOf(root: string): string {
  const parent = dirname(root);
  return isSplitName(basename(root)) && LABEL_FOLDER.test(basename(parent)) ? dirname(parent) : parent;
}

export const isJsonName = (name: string): boolean => hasExtension(name, '.json');

async function subFolders(folder: string): Promise<string[]> {
  const names = await unlessBad(() => foldersIn(folder, (name) => !isAnyImageName(name) && !isJsonName(name)));
  return (names ?? []).map((name) => join(folder, name));
}

async function holds(folder: string, kind: LabelKind): Promise<boolean> {
  const names = (await unlessBad(() => namesIn(folder).filter(isJsonName))) ?? [];
  for (const name of names.slice(0, FILES_TRIED)) if (await isOfKind(join(folder, name), kind)) return true;
  return false;
}

async function holdsBelow(top: string, kind: LabelKind): Promise<boolean> {
  const folders = [top];
  for (const folder of folders) {
    if (await holds(folder, kind)) return true;
    folders.push(...(await subFolders(folder)).slice(0, FOLDERS_TRIED - folders.length));
  }
  return false;
}

/** Unasked, files count only where they are all that the folder can be about, and not deep in a folder of many things. */
export async function recogniseFolder(path: string, options: DatasetOptions, kind: LabelKind): Promise<Source[]> {
  const plain: Source[] = [{ path, sign: 'plain' }];
  if (!isFolder(path)) return options.format || (await isOfKind(path, kind)) ? plain : [];
  if (await holds(path, kind)) return plain;
  if (options.format) return (await holdsBelow(path, kind)) || namesIn(path).some(isJsonName) ? plain : [];
  const below = (await subFolders(path)).slice(0, FOLDERS_TRIED);
  let holding = 0;
  for (const folder of below) {
    const name = basename(folder);
    const isUsual = isSplitName(name) || name === options.split || LABEL_FOLDER.test(name);
    if (isUsual && (await holdsBelow(folder, kind))) return [{ path, sign: 'nested' }];
    if (await holds(folder, kind)) holding++;
  }
  return 2 * holding > below.length ? [{ path, sign: 'nested' }] : [];
}

/** The folders with a split's name, one or else two levels down; and the whole, if files lie outside them. */
export async function folderSplits(path: string, { split }: DatasetOptions, kind: LabelKind): Promise<FolderSplit[]> {
  const given = resolve(path);
  if (!isFolder(path)) return [{ path, root: dirname(given), folders: [], categorySource: given }];
  const splitFolders = async (folders: readonly string[]): Promise<string[]> => {
    const found: string[] = [];
    for (const folder of folders) {
      const isNamed = isSplitName(basename(folder)) || basename(folder).toLowerCase() === split?.toLowerCase();
      if (isNamed && (await holdsBelow(folder, kind))) found.push(folder);
    }
    return found;
  };
  const below = await subFolders(given);
  const found = await splitFolders(below);
  for (const folder of found.length > 0 ? [] : below.slice(0, FOLDERS_TRIED)) {
    found.push(...(await splitFolders(await subFolders(folder))));
  }
  const named = [...groupBy(found, (folder) => basename(folder))].map(([name, folders]) => {
    return { name, path, root: given, folders, categorySource: folders.join('\n') };
  });
  const whole = { path, root: given, folders: [given], categorySource: given };
  return named.length === 0 || (await holds(given, kind)) ? [whole, ...named] : named;
}

export function jsonFilesOf({ path, folders }: FolderSplit): string[] {
  if (folders.length === 0) return [resolve(path)];
  return folders.flatMap((folder) =>
    filesBelow(folder)
      .filter(isJsonName)
      .map((name) => join(folder, name)),
  );
}
