import { closeSync, constants, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { MasklineError } from '@maskline/core';
import { reading, unlessBad } from './faults.js';
import { isFile } from './files.js';

/** In MiB. A list of a few million images needs far more than any file of labels. */
export const MAX_LABELS_SIZE = 16;
export const MAX_LIST_SIZE = 256;
const HEAD_BYTES = 2 ** 16;

const UTF8 = new TextDecoder('utf-8', { fatal: true });

/** A file that fits in here is read without asking for its size, which would take as long again. */
const smallFile = Buffer.allocUnsafe(HEAD_BYTES);

/** As much as fits, from `position`. A pipe is refused, not waited for. Errors are the system's own. */
export function readInto(into: Buffer, file: string, position = 0): Buffer {
  const descriptor = openSync(file, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
  try {
    let length = 0;
    for (let more = 1; more > 0 && length < into.length; length += more) {
      more = readSync(descriptor, into, length, into.length - length, position + length);
    }
    return length === into.length ? into : into.subarray(0, length);
  } finally {
    closeSync(descriptor);
  }
}

export async function readBytes(file: string, limit = MAX_LABELS_SIZE): Promise<Buffer> {
  const bytes = await reading(file, () => {
    const start = readInto(smallFile, file);
    if (start.length < smallFile.length) return Buffer.from(start);
    return statSync(file).size <= limit * 2 ** 20 ? readFileSync(file) : undefined;
  });
  if (bytes) return bytes;
  throw new MasklineError('FILE_TOO_LARGE', `the file is past the limit of ${limit} MiB`, { file });
}

/** Up to `length` bytes, from `position`. */
export function readPart(file: string, position: number, length: number): Promise<Buffer> {
  return reading(file, () => readInto(Buffer.allocUnsafe(length), file, position));
}

/** The start of a file, to tell what kind it is. Empty for what is no file, or cannot be read. */
export async function readHead(file: string): Promise<string> {
  const bytes = isFile(file) ? await unlessBad(() => readPart(file, 0, HEAD_BYTES)) : undefined;
  return new TextDecoder().decode(bytes).trimStart();
}

/** Text with `\n` as its line end. Python on Windows may write `\r\r\n`, which is one. */
export function decodeText(file: string, bytes: Uint8Array, decoder = UTF8): string {
  const name = decoder.encoding.toUpperCase();
  const notText = (cause?: unknown): MasklineError =>
    new MasklineError('BAD_ENCODING', `the text is not ${name}; save the file as ${name}`, { file, cause });
  let text: string;
  try {
    text = decoder.decode(bytes);
  } catch (cause) {
    throw notText(cause);
  }
  // UTF-16 without a byte order mark is valid UTF-8, but full of zeros.
  if (text.includes('\0')) throw notText();
  return text.replace(/\r\r?\n|\r/g, '\n');
}

export const readText = async (file: string, limit?: number): Promise<string> =>
  decodeText(file, await readBytes(file, limit));

/** The lines of a text file, trimmed. Blank ones stay, so that a line's place gives its number. */
export const readLines = async (file: string, limit?: number): Promise<string[]> =>
  (await readText(file, limit)).split('\n').map((line) => line.trim());
