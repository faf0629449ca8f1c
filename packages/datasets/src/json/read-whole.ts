import { MasklineError } from '@maskline/core';
import { readBytes } from '../text-files.js';
import { JsonFault, JsonParser } from './parser.js';
import { MAX_ELEMENT_BYTES, scanJson } from './scan.js';

const BYTE_ORDER_MARK = Buffer.from('\ufeff');
const END = Buffer.alloc(1);

/** One for all files, since it remembers their keys. */
const parser = new JsonParser(END);

/** The value that a file's bytes hold, or `undefined` if they are not JSON. */
export function parseWhole(bytes: Buffer): unknown {
  parser.bytes = Buffer.concat([bytes, END]);
  parser.position = BYTE_ORDER_MARK.equals(bytes.subarray(0, 3)) ? 3 : 0;
  try {
    const value = parser.value();
    parser.peek();
    return parser.position === bytes.length ? value : undefined;
  } catch (error) {
    if (error instanceof JsonFault) return undefined;
    throw error;
  } finally {
    parser.bytes = END;
  }
}

/** Reads one image's JSON file at once, which for a small file is far quicker than scanning it. */
export async function readWholeJson(file: string): Promise<unknown> {
  const value = parseWhole(await readBytes(file, MAX_ELEMENT_BYTES / 2 ** 20));
  if (value !== undefined) return value;
  // The scanner says what is wrong, and where.
  await scanJson(file, { list: () => () => undefined, member: () => undefined });
  throw new MasklineError('BAD_JSON', 'the file changed while it was read', { file });
}
