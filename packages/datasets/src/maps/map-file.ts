import { readFileSync } from 'node:fs';
import { MasklineError, type Size } from '@maskline/core';
import { locateError } from '@maskline/core/plugin';
import type { Runs } from '@maskline/masks';
import { decodePngValues } from '@maskline/pixels';
import { looking } from '../faults.js';
import { isFile } from '../files.js';
import { packColor, segmentsOf } from './segments.js';

/** The pixels of a map that have one value. */
export interface Segment {
  /** A grey level or a palette's index. A grey that is stored as a colour has one too. */
  readonly level?: number;
  /** Packed. A palette's index has one too. */
  readonly color?: number;
  readonly runs: Runs;
}

const GREY = packColor(1, 1, 1);

export function readMapBytes(file: string): Buffer {
  if (isFile(file)) return looking(file, () => readFileSync(file));
  throw new MasklineError('MISSING_MAP', 'the map does not exist', { file });
}

/** Decodes a map without waiting, since a dataset's `get` does not. `size` is its image's. */
export function readSegments(file: string, size?: Size): Segment[] {
  try {
    const map = decodePngValues(readMapBytes(file));
    if (size && (size.width !== map.width || size.height !== map.height)) throw sizeMismatch(map, size);
    const { channels, palette } = map;
    return Array.from(segmentsOf(map), ([value, runs]) => {
      if (channels > 1) return { level: value % GREY === 0 ? value / GREY : undefined, color: value, runs };
      if (!palette || 3 * value >= palette.length) return { level: value, color: undefined, runs };
      return {
        level: value,
        color: packColor(palette[3 * value], palette[3 * value + 1], palette[3 * value + 2]),
        runs,
      };
    });
  } catch (error) {
    throw locateError(error, { file });
  }
}

/** The size in a map's header. What is no PNG is an error. */
export function sizeOfMap(bytes: Buffer): Size {
  const hasHeader = bytes.length > 24 && bytes.toString('latin1', 12, 16) === 'IHDR';
  const { width, height } = hasHeader
    ? { width: bytes.readUInt32BE(16), height: bytes.readUInt32BE(20) }
    : decodePngValues(bytes);
  return { width, height };
}

export function sizeMismatch(map: Size, image: Size): MasklineError {
  const reason = `the map is ${map.width}x${map.height}, but its image is ${image.width}x${image.height}; use the images that were labelled, at their size then`;
  const [expected, actual] = [image, map].map(({ width, height }) => ({ width, height }));
  return new MasklineError('SIZE_MISMATCH', reason, { expected, actual });
}
