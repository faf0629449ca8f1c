import { expectNoOtherOptions, expectOneOf, IDENTITY } from '@maskline/core';
import type { EncodedPicture, Picture, RawPicture } from '@maskline/core';
import { cacheKey, type DecodeCache } from './cache.js';
import { decodeFile, type FreshDecode } from './decode-file.js';
import type { Decoded, Shrink } from './decoded.js';
import { namingFile } from './image-errors.js';
import { type AllocatePixels, freshPixels, type IdlePixels, markIdle, markUsed, takePixels } from './pixel-pool.js';

export interface DecodeOptions {
  /** Allows a JPEG to be decoded this many times smaller. A hint: `toPicture` says what was done. Default 1. */
  readonly shrink?: Shrink;
  readonly cache?: DecodeCache;
}

/** Pixels that stay valid until they are given back. */
export interface Loan {
  readonly decoded: Decoded;
  /** Given only to the borrower that caused the decode. */
  readonly milliseconds?: number;
  /** `finished` says that they are probably not wanted again, so that their memory may go to another image. */
  giveBack(finished: boolean): void;
}

interface SharedDecode {
  readonly result: Promise<FreshDecode>;
  /** The result, once it is there. */
  ready?: FreshDecode;
  readonly forget: () => void;
  borrowers: number;
  idle?: IdlePixels;
}

const decodes = new WeakMap<EncodedPicture, Map<Shrink, SharedDecode>>();

/** Decodes to 8-bit RGB. The result lives as long as the picture object, so layers and views share one decode. */
export async function decode(
  picture: Picture,
  { shrink = 1, cache, ...unknown }: DecodeOptions = {},
): Promise<Decoded> {
  expectNoOtherOptions('decode', unknown);
  expectOneOf('decode', 'shrink', shrink, [1, 2, 4, 8]);
  // Never given back, so never overwritten.
  return (await borrow(picture, shrink, cache, freshPixels)).decoded;
}

export async function borrow(
  picture: Picture,
  shrink: Shrink,
  cache?: DecodeCache,
  allocate = takePixels,
): Promise<Loan> {
  if (picture.kind === 'raw') return borrowRaw(picture);
  const byShrink = decodes.get(picture) ?? new Map<Shrink, SharedDecode>();
  const known = byShrink.get(shrink);
  const shared = known ?? {
    result: decodeThroughCache(picture, shrink, cache, allocate),
    forget: (): void => void byShrink.delete(shrink),
    borrowers: 0,
  };
  decodes.set(picture, byShrink.set(shrink, shared));
  const giveBack = join(shared);
  try {
    const { decoded, milliseconds } = (shared.ready = await shared.result);
    return { decoded, milliseconds: known ? undefined : milliseconds, giveBack };
  } catch (error) {
    // The file may be there next time.
    shared.forget();
    throw error;
  }
}

/** As `borrow`, without a promise, if the pixels are decoded already. */
export function borrowNow(picture: Picture, shrink: Shrink): Loan | undefined {
  if (picture.kind === 'raw') return borrowRaw(picture);
  const shared = decodes.get(picture)?.get(shrink);
  return shared?.ready && { decoded: shared.ready.decoded, giveBack: join(shared) };
}

function borrowRaw({ width, height, data }: RawPicture): Loan {
  return { decoded: { width, height, data, toPicture: IDENTITY, warnings: [] }, giveBack: () => undefined };
}

function join(shared: SharedDecode): Loan['giveBack'] {
  shared.borrowers++;
  if (shared.idle) markUsed(shared.idle);
  return (finished) => {
    const buffer = shared.ready?.allocated;
    if (--shared.borrowers === 0 && finished && buffer) markIdle((shared.idle ??= { buffer, forget: shared.forget }));
  };
}

async function decodeThroughCache(
  picture: EncodedPicture,
  shrink: Shrink,
  cache: DecodeCache | undefined,
  allocate: AllocatePixels,
): Promise<FreshDecode> {
  const key = cache && cacheKey(picture, shrink);
  if (!key) return namingFile(picture.file, decodeFile(picture, shrink, allocate));
  const cached = cache.get(key);
  if (cached) return { decoded: cached, milliseconds: 0 };
  // What the cache may keep must not be reused.
  const { decoded, milliseconds } = await namingFile(picture.file, decodeFile(picture, shrink, freshPixels));
  cache.offer(key, decoded);
  return { decoded, milliseconds };
}
