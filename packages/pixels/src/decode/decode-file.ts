import { chain, IDENTITY, invert, moveBox, scaling, translation } from '@maskline/core';
import type { Box, EncodedPicture, Matrix, Size } from '@maskline/core';
import type { AllocatePixels, PixelPool } from '../memory/pixel-pool.js';
import type { Platform, Samples } from '../platform.js';
import { retrying } from '../system-faults.js';
import { decodeBmp } from './bmp.js';
import { type Coverage, NO_PART } from './coverage.js';
import type { Decoded, Rgb, Shrink } from './decoded.js';
import { readHeader } from './header.js';
import { checkPixelLimit } from './image-errors.js';
import type { Header } from './image-info.js';
import type { BaselineDecoder } from './jpeg/baseline-decoder.js';
import { orient, orientationMatrix } from './orient.js';
import { toRgb } from './other-formats.js';
import { planDecode } from './plan.js';
import type { FileReader } from './read-file.js';
import { isRegion, type Region } from './region.js';

/** The parts of a thread that a decode uses. */
export interface Decoders {
  readonly platform: Platform;
  readonly pool: PixelPool;
  readonly files: FileReader;
  readonly jpeg: BaselineDecoder;
}

export interface FileJob {
  readonly picture: EncodedPicture;
  readonly shrink: Shrink;
  /** Read when the file is there. Default: the whole picture. */
  readonly coverage?: Coverage;
  /** Takes from the pool. */
  readonly allocate: AllocatePixels;
  /** Hears how far the file will really be reduced, before it is decoded. It may throw. */
  readonly approve?: (shrink: number) => void;
  /** For a loader, which keeps the process alive by itself, and only until its timeout. */
  readonly inBackground?: boolean;
}

export interface FreshDecode {
  /** Its pixels are in a buffer that the pool counts. */
  readonly decoded: Decoded;
  /** After the file was read. */
  readonly milliseconds: number;
}

type StoredRgb = Rgb & { readonly shrink?: Shrink; readonly isPartial?: boolean };

export async function decodeFile(decoders: Decoders, job: FileJob): Promise<FreshDecode> {
  if (isRegion(job.picture)) return decodeRegion(decoders, job.picture, job);
  checkPixelLimit(job.picture);
  return decoders.files.withContent(job.picture.file, (bytes) => decodeContent(decoders, bytes, job), {
    inBackground: job.inBackground,
  });
}

async function decodeRegion(decoders: Decoders, region: Region, { allocate }: FileJob): Promise<FreshDecode> {
  const { platform, pool } = decoders;
  const { whole, box, header } = region.within;
  const { orientation, warnings } = planDecode(header, whole);
  const part = moveBox(invert(orientationMatrix(header, orientation)), box);
  const ofPart = { ...header, width: part[2] - part[0], height: part[3] - part[1] };
  const read = (): Promise<Samples> => platform.codecs.decodeRegion(whole.file, ofPart, part);
  const started = performance.now();
  const stored = await retrying(() => toRgb({ pool, allocate }, read, ofPart, whole.whiteLevel));
  try {
    const decoded = { ...orient(stored, orientation, allocate), toPicture: translation(box[0], box[1]), warnings };
    return { decoded, milliseconds: performance.now() - started };
  } finally {
    if (orientation !== 1) pool.give(stored.data);
  }
}

export async function decodeContent(decoders: Decoders, bytes: Uint8Array, job: FileJob): Promise<FreshDecode> {
  const header = await readHeader(decoders.platform.codecs, bytes);
  const { orientation, warnings } = planDecode(header, job.picture);
  const started = performance.now();
  // Only the inverse DCT finds levels so wild that the platform must decode the file, and it does so at full size.
  // So whether a picture is reduced would depend on the part.
  const part = job.shrink === 1 ? job.coverage?.part : undefined;
  const pending = decodeStored(decoders, bytes, header, job, part && storedPart(part, header, orientation));
  const isPartial = !(pending instanceof Promise) && pending.isPartial;
  if (isPartial) job.coverage?.fix();
  // Any wait would let other files' decodes into this one's time.
  const stored = pending instanceof Promise ? await pending : pending;
  const toPicture = (stored.shrink ?? 1) > 1 ? enlarging(stored, header, orientation) : IDENTITY;
  try {
    const { width, height, data } = orient(stored, orientation, job.allocate, isPartial ? part : undefined);
    return { decoded: { width, height, data, toPicture, warnings }, milliseconds: performance.now() - started };
  } finally {
    if (orientation !== 1) decoders.pool.give(stored.data);
  }
}

function decodeStored(
  { platform: { codecs, memory }, pool, jpeg }: Decoders,
  bytes: Uint8Array,
  header: Header,
  { picture, shrink, allocate, approve }: FileJob,
  part?: Box,
): StoredRgb | Promise<StoredRgb> {
  let taken: Uint8Array | undefined;
  const take = (byteLength: number, reduction: Shrink): Uint8Array => {
    approve?.(reduction);
    return (taken = allocate(byteLength));
  };
  const baseline = jpeg.decode(bytes, shrink, take, part);
  if (baseline) return baseline;
  if (taken) pool.give(taken);
  approve?.(1);
  if (header.format === 'bmp' && codecs.decodeBmp) return decodeBmp(codecs.decodeBmp, memory, bytes, allocate);
  return toRgb({ pool, allocate }, () => codecs.decode(bytes, header), header, picture.whiteLevel);
}

function storedPart(part: Box, stored: Size, orientation: number): Box {
  return part[0] < part[2] ? moveBox(invert(orientationMatrix(stored, orientation)), part) : NO_PART;
}

/** Reduced pixels start at the stored top left, so their overhang ends up on whichever side the orientation puts it. */
function enlarging(reduced: StoredRgb, stored: Size, orientation: number): Matrix {
  const toReduced = invert(orientationMatrix(reduced, orientation));
  return chain(toReduced, scaling(reduced.shrink ?? 1), orientationMatrix(stored, orientation));
}
