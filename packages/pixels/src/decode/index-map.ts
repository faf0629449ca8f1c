import { MasklineError, type Size } from '@maskline/core';
import { viewOf } from '../bytes.js';
import { thread } from '../this-thread.js';
import { readHeader } from './header.js';
import { namingFile } from './image-errors.js';
import { type PngValues, readPngValues } from './png/stored-values.js';

/** One stored value for each pixel, row by row. */
export interface IndexMap extends Size {
  /** A Uint16Array for a 16-bit file. */
  readonly data: Uint8Array | Uint16Array;
}

/** Any PNG's values as stored, from its content and without waiting. Made for maps of labels, which are mostly flat. */
export function decodePngValues(bytes: Uint8Array): PngValues {
  return readPngValues(thread.platform.codecs, viewOf(bytes));
}

/** Reads a palette PNG's indices, or a grey PNG's levels, as stored. sharp would turn them into colours. */
export function decodeIndexMap(file: string | Uint8Array): Promise<IndexMap> {
  return namingFile(file, thread.files.withContent(file, readIndices));
}

async function readIndices(bytes: Uint8Array): Promise<IndexMap> {
  const { format } = await readHeader(thread.platform.codecs, bytes);
  if (format !== 'png') throw notAnIndexMap(`a ${format.toUpperCase()}`);
  const { width, height, channels, data } = decodePngValues(bytes);
  if (channels !== 1) throw notAnIndexMap(`a PNG with ${channels} channels`);
  // The values may be part of a larger buffer.
  return { width, height, data: data.slice() };
}

function notAnIndexMap(actual: string): MasklineError {
  const expected = 'a palette or grey PNG';
  const reason = `an index map must be ${expected}, but this is ${actual}; save it as a plain 8-bit palette PNG`;
  return new MasklineError('NOT_AN_INDEX_MAP', reason, { expected, actual });
}
