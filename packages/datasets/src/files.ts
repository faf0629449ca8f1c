import { isUtf8 } from 'node:buffer';
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { extname, isAbsolute, join, relative, resolve } from 'node:path';
import { MasklineError } from '@maskline/core';

/** In MiB. A list of a few million images needs far more than any file of labels. */
const MAX_LABELS_SIZE = 16;
export const MAX_LIST_SIZE = 256;

const IMAGE_EXTENSION = /\.(jpe?g|jfif|png|webp|tiff?|bmp|mpo|gif|avif|heic|heif)$/i;
const NOT_ASCII = /[^ -~]/;
const utf8 = new TextDecoder();

export const isImageName = (name: string): boolean => IMAGE_EXTENSION.test(name);
export const hasExtension = (name: string, ...extensions: string[]): boolean =>
  extensions.includes(extname(name).toLowerCase());
export const withSlashes = (name: string): string => name.replaceAll('\\', '/');
export const withoutExtension = (name: string): string => name.slice(0, name.length - extname(name).length);
export const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();
export const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

export function unreadable(file: string, cause: unknown): MasklineError {
  const { code, message } = cause as NodeJS.ErrnoException;
  const reason = code === 'ENOENT' ? 'there is no such file or folder' : `cannot be read: ${message}`;
  return new MasklineError('UNREADABLE_FILE', reason, { file, cause });
}

/** A file's path. Accents are spelled one way on macOS and another elsewhere, so both are tried. */
export function imagePath(folder: string, name: string): string {
  const path = resolve(folder, name);
  if (!NOT_ASCII.test(name) || existsSync(path)) return path;
  const spellings = ['NFC', 'NFD'].map((form) => resolve(folder, name.normalize(form)));
  return spellings.find((spelling) => existsSync(spelling)) ?? path;
}

/** Judged by the name alone: a link inside the folder counts as inside. */
export function leadsOutside(folder: string, name: string): boolean {
  if (!/^\/|^[a-z]:\/|\.\./i.test(name)) return false;
  if (/^[a-z]:\//i.test(name) && !isAbsolute(name)) return true;
  const way = withSlashes(relative(folder, resolve(folder, name)));
  return way === '..' || way.startsWith('../') || isAbsolute(way);
}

export function readText(file: string, limit = MAX_LABELS_SIZE): string {
  let bytes: Buffer | undefined;
  try {
    if (statSync(file).size <= limit * 2 ** 20) bytes = readFileSync(file);
  } catch (error) {
    throw unreadable(file, error);
  }
  if (!bytes) {
    throw new MasklineError('FILE_TOO_LARGE', `the file is past the limit of ${limit} MiB`, { file });
  }
  // UTF-16 without a byte order mark is valid UTF-8, but full of zeros.
  if (isUtf8(bytes) && !bytes.includes(0)) return utf8.decode(bytes).replace(/\r\n?/g, '\n');
  throw new MasklineError('BAD_ENCODING', 'the text is not UTF-8; save the file as UTF-8', { file });
}

/** The lines of a text file, trimmed. Blank ones stay, so that a line's place gives its number. */
export const readLines = (file: string, limit?: number): string[] =>
  readText(file, limit)
    .split('\n')
    .map((line) => line.trim());

/** The names in a folder, without hidden files and what macOS adds to archives. None if it is not a folder. */
export function namesIn(folder: string): string[] {
  try {
    return isFolder(folder) ? readdirSync(folder).filter(isVisible).sort(byComposedName) : [];
  } catch (error) {
    throw unreadable(folder, error);
  }
}

const byComposedName = (a: string, b: string): number => (a.normalize() < b.normalize() ? -1 : 1);

/** The sub-folder of this name, whatever its case. */
export function subFolder(folder: string, name: string): string | undefined {
  const match = namesIn(folder).find((each) => each.toLowerCase() === name.toLowerCase());
  return match !== undefined && isFolder(join(folder, match)) ? join(folder, match) : undefined;
}

/** What an image and its labels have in common: the name without its extension, with accents spelled one way. */
export const stemOf = (name: string): string => withoutExtension(name).normalize();

/** The paths of a folder's files of one kind, by stem. */
export function filesByStem(folder: string | undefined, isWanted: (name: string) => boolean): Map<string, string> {
  if (folder === undefined) return new Map();
  const names = namesIn(folder).filter(isWanted);
  return new Map(names.map((name) => [stemOf(name), join(folder, name)]));
}

const isVisible = (name: string): boolean => !name.startsWith('.') && name !== '__MACOSX';

/** The files in and below a folder, following links, as relative names in an order that is the same on any system. */
export function filesBelow(folder: string): string[] {
  const files: string[] = [];
  const visit = (prefix: string, ancestors: readonly string[]): void => {
    const path = realpathSync(join(folder, prefix));
    if (ancestors.includes(path)) return;
    for (const entry of readdirSync(path, { withFileTypes: true })) {
      if (!isVisible(entry.name)) continue;
      const name = prefix + entry.name;
      if (entry.isDirectory() || (entry.isSymbolicLink() && isFolder(join(folder, name)))) {
        visit(`${name}/`, [...ancestors, path]);
      } else files.push(name);
    }
  };
  try {
    visit('', []);
  } catch (error) {
    throw unreadable(folder, error);
  }
  return files.sort(byComposedName);
}
