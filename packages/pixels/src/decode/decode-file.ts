import { chain, type EncodedPicture, IDENTITY, invert, type Matrix, scaling, type Size } from '@maskline/core';
import { decodeBmp } from './bmp.js';
import type { Decoded, Shrink } from './decoded.js';
import { readHeader } from './header.js';
import { decodeBaseline, type ReducedRgb } from './jpeg/baseline-decoder.js';
import { orient, orientationMatrix } from './orient.js';
import type { AllocatePixels } from './pixel-pool.js';
import { planDecode } from './plan.js';
import { withContent } from './read-file.js';
import { decodeWithSharp } from './sharp-decoder.js';

export interface FreshDecode {
  readonly decoded: Decoded;
  /** The pixels' memory, if it came from `allocate`. */
  readonly allocated?: ArrayBuffer;
  /** After the file was read. */
  readonly milliseconds: number;
}

export function decodeFile(picture: EncodedPicture, shrink: Shrink, allocate: AllocatePixels): Promise<FreshDecode> {
  return withContent(picture.file, (bytes) => decodeContent(bytes, picture, shrink, allocate));
}

async function decodeContent(
  bytes: Buffer,
  picture: EncodedPicture,
  shrink: Shrink,
  allocate: AllocatePixels,
): Promise<FreshDecode> {
  const header = await readHeader(bytes);
  const { orientation, warnings } = planDecode(header, picture);
  const started = performance.now();
  const baseline = decodeBaseline(bytes, shrink, allocate);
  const stored =
    baseline ?? (header.format === 'bmp' ? decodeBmp(bytes) : await decodeWithSharp(bytes, header, picture.whiteLevel));
  const { width, height, data } = orient(stored, orientation);
  const toPicture = baseline && baseline.shrink > 1 ? enlarging(baseline, header, orientation) : IDENTITY;
  const allocated = data === baseline?.data ? (data.buffer as ArrayBuffer) : undefined;
  return {
    decoded: { width, height, data, toPicture, warnings },
    allocated,
    milliseconds: performance.now() - started,
  };
}

/** Reduced pixels start at the stored top left, so their overhang ends up on whichever side the orientation puts it. */
function enlarging(reduced: ReducedRgb, stored: Size, orientation: number): Matrix {
  const toReduced = invert(orientationMatrix(reduced, orientation));
  return chain(toReduced, scaling(reduced.shrink), orientationMatrix(stored, orientation));
}
