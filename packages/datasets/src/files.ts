import { readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { dataFault, looking } from './faults.js';
import { byComposedName, groupBy, stemOf } from './file-names.js';

const NOT_ASCII = /[^ -~]/;

/** Nothing for a path that is missing or closed. `existsSync` would say the same of a failing disk. */
export function statOf(path: string): Stats | undefined {
  try {
    return looking(path, () => statSync(path, { throwIfNoEntry: false }));
  } catch (error) {
    dataFault(error);
    return undefined;
  }
}

export const exists = (path: string): boolean => statOf(path) !== undefined;
export const isFolder = (path: string): boolean => statOf(path)?.isDirectory() ?? false;
export const isFile = (path: string): boolean => statOf(path)?.isFile() ?? false;
export const realPath = (path: string): string => looking(path, () => realpathSync(path));

/** A file's path. Accents are spelled one way on macOS and another elsewhere, so both are tried. */
export function imagePath(folder: string, name: string): string {
  const path = resolve(folder, name);
  if (!NOT_ASCII.test(name) || exists(path)) return path;
  return ['NFC', 'NFD'].map((form) => resolve(folder, name.normalize(form))).find(exists) ?? path;
}

/** `join` for many names from a listing of one folder, which need no tidying. */
export function pathsIn(folder: string): (name: string) => string {
  const prefix = join(folder, '_').slice(0, -1);
  return (name) => prefix + (sep === '/' ? name : name.replaceAll('/', sep));
}

const isVisible = (name: string): boolean => !name.startsWith('.') && name !== '__MACOSX';

const unsortedNamesIn = (folder: string): string[] =>
  isFolder(folder) ? looking(folder, () => readdirSync(folder)).filter(isVisible) : [];

/** The names in a folder, without hidden files and what macOS adds to archives. None if it is not a folder. */
export const namesIn = (folder: string, isWanted: (name: string) => boolean = () => true): string[] =>
  unsortedNamesIn(folder).filter(isWanted).sort(byComposedName);

/** The names of the sub-folders that pass a test. */
export const foldersIn = (folder: string, isWanted: (name: string) => boolean): string[] =>
  unsortedNamesIn(folder)
    .filter((name) => isWanted(name) && isFolder(join(folder, name)))
    .sort(byComposedName);

/** The sub-folder of this name, whatever its case. */
export function subFolder(folder: string, name: string): string | undefined {
  const [match] = foldersIn(folder, (each) => each.toLowerCase() === name.toLowerCase());
  return match === undefined ? undefined : join(folder, match);
}

/** The paths of a folder's files of one kind, by stem. */
export function filesByStem(folder: string | undefined, isWanted: (name: string) => boolean): Map<string, string> {
  if (folder === undefined) return new Map();
  const [files, pathOf] = [new Map<string, string>(), pathsIn(folder)];
  for (const name of namesIn(folder, isWanted)) files.set(stemOf(name), pathOf(name));
  return files;
}

/** The names of a folder's files of one kind, with all that share a stem. */
export const namesByStem = (folder: string, isWanted: (name: string) => boolean): Map<string, string[]> =>
  groupBy(namesIn(folder, isWanted), stemOf);

/** The files in and below a folder, following links, as relative names in any order. */
export function* walk(folder: string, prefix = '', ancestors: readonly string[] = []): Generator<string> {
  const path = realPath(join(folder, prefix));
  if (ancestors.includes(path)) return;
  for (const entry of looking(path, () => readdirSync(path, { withFileTypes: true }))) {
    if (!isVisible(entry.name)) continue;
    const name = prefix + entry.name;
    if (entry.isDirectory() || (entry.isSymbolicLink() && isFolder(join(folder, name)))) {
      yield* walk(folder, `${name}/`, [...ancestors, path]);
    } else yield name;
  }
}

/** As `walk`, in an order that is the same on any system. */
export const filesBelow = (folder: string): string[] => [...walk(folder)].sort(byComposedName);
