import {
  chain,
  type EncodedPicture,
  expectNoOtherOptions,
  expectOneOf,
  IDENTITY,
  invert,
  type Matrix,
  type Picture,
  scaling,
  type Size,
} from '@maskline/core';
import { decodeBmp } from './bmp.js';
import { cacheKey, type DecodeCache } from './cache.js';
import type { Decoded, Shrink } from './decoded.js';
import { readHeader } from './header.js';
import { namingFile } from './image-errors.js';
import { decodeBaseline, type ReducedRgb } from './jpeg/baseline-decoder.js';
import { orient, orientationMatrix } from './orient.js';
import { planDecode } from './plan.js';
import { readContent } from './read-file.js';
import { decodeWithSharp } from './sharp-decoder.js';

export interface DecodeOptions {
  /** Allows a JPEG to be decoded this many times smaller. A hint: `toPicture` says what was done. Default 1. */
  readonly shrink?: Shrink;
  readonly cache?: DecodeCache;
}

const decodes = new WeakMap<EncodedPicture, Map<Shrink, Promise<Decoded>>>();

/** Decodes to 8-bit RGB. The result lives as long as the picture object, so layers and views share one decode. */
export async function decode(
  picture: Picture,
  { shrink = 1, cache, ...unknown }: DecodeOptions = {},
): Promise<Decoded> {
  expectNoOtherOptions('decode', unknown);
  expectOneOf('decode', 'shrink', shrink, [1, 2, 4, 8]);
  if (picture.kind === 'raw') {
    const { width, height, data } = picture;
    return { width, height, data, toPicture: IDENTITY, warnings: [] };
  }
  const byShrink = decodes.get(picture) ?? new Map<Shrink, Promise<Decoded>>();
  decodes.set(picture, byShrink);
  const decoding = byShrink.get(shrink) ?? decodeThroughCache(picture, shrink, cache);
  byShrink.set(shrink, decoding);
  try {
    return await decoding;
  } catch (error) {
    // The file may be there next time.
    byShrink.delete(shrink);
    throw error;
  }
}

async function decodeThroughCache(picture: EncodedPicture, shrink: Shrink, cache?: DecodeCache): Promise<Decoded> {
  const key = cache && cacheKey(picture, shrink);
  const decoded = (key && cache.get(key)) || (await namingFile(picture.file, decodeFile(picture, shrink)));
  if (key) cache.offer(key, decoded);
  return decoded;
}

async function decodeFile(picture: EncodedPicture, shrink: Shrink): Promise<Decoded> {
  const bytes = await readContent(picture.file);
  const header = await readHeader(bytes);
  const { orientation, warnings } = planDecode(header, picture);
  const baseline = decodeBaseline(bytes, shrink);
  const stored =
    baseline ?? (header.format === 'bmp' ? decodeBmp(bytes) : await decodeWithSharp(bytes, header, picture.whiteLevel));
  const { width, height, data } = orient(stored, orientation);
  const toPicture = baseline && baseline.shrink > 1 ? enlarging(baseline, header, orientation) : IDENTITY;
  return { width, height, data, toPicture, warnings };
}

/** Reduced pixels start at the stored top left, so their overhang ends up on whichever side the orientation puts it. */
function enlarging(reduced: ReducedRgb, stored: Size, orientation: number): Matrix {
  const toReduced = invert(orientationMatrix(reduced, orientation));
  return chain(toReduced, scaling(reduced.shrink), orientationMatrix(stored, orientation));
}
