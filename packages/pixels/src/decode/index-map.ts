import { MasklineError, type Size } from '@maskline/core';
import { decode as decodePng, type DecodedPng } from 'fast-png';
import { thread } from '../this-thread.js';
import { readHeader } from './header.js';
import { decoderFailed, namingFile } from './image-errors.js';

/** One stored value for each pixel, row by row. */
export interface IndexMap extends Size {
  /** A Uint16Array for a 16-bit file. */
  readonly data: Uint8Array | Uint16Array;
}

const INTERLACE_FIELD = 28;

/** Reads a palette PNG's indices, or a grey PNG's levels, as stored. sharp would turn them into colours. */
export function decodeIndexMap(file: string | Uint8Array): Promise<IndexMap> {
  return namingFile(file, thread.files.withContent(file, readIndices));
}

async function readIndices(bytes: Uint8Array): Promise<IndexMap> {
  const { format } = await readHeader(thread.platform.codecs, bytes);
  if (format !== 'png') throw notAnIndexMap(`a ${format.toUpperCase()}`);
  const { width, height, channels, depth, data } = readPng(bytes);
  if (channels !== 1) throw notAnIndexMap(`a PNG with ${channels} channels`);
  if (data instanceof Uint16Array) return { width, height, data };
  if (depth < 8 && bytes[INTERLACE_FIELD]) throw notAnIndexMap(`an interlaced ${depth}-bit PNG`);
  return { width, height, data: unpackRows(data, { width, height }, depth) };
}

function readPng(bytes: Uint8Array): DecodedPng {
  try {
    return decodePng(bytes, { checkCrc: true });
  } catch (error) {
    throw decoderFailed('png', error);
  }
}

/** Below 8 bits, values share bytes, highest bits first, and each row starts a new byte. */
function unpackRows(packed: ArrayLike<number>, { width, height }: Size, depth: number): Uint8Array {
  const rowBytes = Math.ceil((width * depth) / 8);
  const values = new Uint8Array(width * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0, bit = 0; x < width; x++, bit += depth) {
      values[y * width + x] = (packed[y * rowBytes + (bit >>> 3)] >> (8 - depth - (bit & 7))) & ((1 << depth) - 1);
    }
  }
  return values;
}

function notAnIndexMap(actual: string): MasklineError {
  const expected = 'a palette or grey PNG';
  const reason = `an index map must be ${expected}, but this is ${actual}; save it as a plain 8-bit palette PNG`;
  return new MasklineError('NOT_AN_INDEX_MAP', reason, { expected, actual });
}
