import { existsSync, statSync } from 'node:fs';
import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { extname, isAbsolute, join, relative, resolve } from 'node:path';
import { MasklineError } from '@maskline/core';

export const MAX_TEXT_BYTES = 64 * 2 ** 20;

const IMAGE_EXTENSION = /\.(jpe?g|jfif|png|webp|tiff?|bmp|mpo|gif|avif|heic|heif)$/i;
const NOT_ASCII = /[^ -~]/;
const utf8 = new TextDecoder('utf-8', { fatal: true });

export const isImageName = (name: string): boolean => IMAGE_EXTENSION.test(name);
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

export function readText(file: string): string {
  let bytes: Buffer | undefined;
  try {
    if (statSync(file).size <= MAX_TEXT_BYTES) bytes = readFileSync(file);
  } catch (error) {
    throw unreadable(file, error);
  }
  if (!bytes) {
    throw new MasklineError('FILE_TOO_LARGE', `the file is past the limit of ${MAX_TEXT_BYTES / 2 ** 20} MiB`, { file });
  }
  try {
    return utf8.decode(bytes);
  } catch (cause) {
    throw new MasklineError('BAD_ENCODING', 'the text is not UTF-8; save the file as UTF-8', { file, cause });
  }
}

/** The lines of a text file, trimmed. Blank ones stay, so that a line's place gives its number. */
export const readLines = (file: string): string[] =>
  readText(file)
    .split(/\r\n|\r|\n/)
    .map((line) => line.trim());

/** The names in a folder, without hidden files and what macOS adds to archives. None if it is not a folder. */
export function namesIn(folder: string): string[] {
  return isFolder(folder) ? readdirSync(folder).filter(isVisible).sort() : [];
}

const isVisible = (name: string): boolean => !name.startsWith('.') && name !== '__MACOSX';

/** The files in and below a folder, following links, as relative names in an order that is the same on any system. */
export function filesBelow(folder: string): string[] {
  const files: { name: string; key: string }[] = [];
  const visit = (prefix: string, ancestors: readonly string[]): void => {
    const path = realpathSync(join(folder, prefix));
    if (ancestors.includes(path)) return;
    for (const entry of readdirSync(path, { withFileTypes: true })) {
      if (!isVisible(entry.name)) continue;
      const name = prefix + entry.name;
      if (entry.isDirectory() || (entry.isSymbolicLink() && isFolder(join(folder, name)))) {
        visit(`${name}/`, [...ancestors, path]);
      } else files.push({ name, key: name.normalize() });
    }
  };
  try {
    visit('', []);
  } catch (error) {
    throw unreadable(folder, error);
  }
  return files.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ name }) => name);
}
