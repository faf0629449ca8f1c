import type { Box, EncodedPicture } from '@maskline/core';
import type { PictureCache, RecentPictures } from '@maskline/core/engine';
import { type IdleBuffer, roundedSize } from '../memory/pixel-pool.js';
import { cacheKey, type DecodeCache } from './cache.js';
import { Coverage, wholeOf } from './coverage.js';
import { decodeFile, type Decoders, type FileJob } from './decode-file.js';
import { declaredBytes, type Decoded, type Shrink } from './decoded.js';
import { namingFile } from './image-errors.js';
import { type RecentDecode, RecentDecodes } from './recent-decodes.js';

export interface Wanted {
  readonly picture: EncodedPicture;
  readonly shrink: Shrink;
  /** The whole pixels that will be read, at full size. The others may hold anything. Default: all. */
  readonly part?: Box;
}

export interface DecodeTerms extends Pick<FileJob, 'approve' | 'inBackground'> {
  readonly cache?: PictureCache;
  readonly recent?: RecentPictures;
  /** Whether the very pixels may be kept, by the cache or the caller, so that their memory is never reused. */
  readonly mayEscape: boolean;
}

/** One picture at one shrink. Its pixels stay valid for those who have borrowed it and not given it back. */
export class SharedDecode {
  readonly result: Promise<Decoded>;
  /** The result, once it is there. */
  decoded?: Decoded;
  /** Until a borrower counts them. */
  milliseconds = 0;
  /** The room that it takes while it is borrowed. */
  bytes = 0;
  borrowers = 0;
  /** Undefined if the pool does not count the pixels. */
  buffer?: ArrayBufferLike;
  idle?: IdleBuffer;
  /** Whether it lives as long as its picture object. */
  isKept = false;
  /** Where its pixels are, or may come to be. They are then valid only for that batch. */
  recent?: RecentPictures;

  constructor(
    start: (shared: SharedDecode) => Promise<Decoded>,
    readonly mayEscape: boolean,
    readonly coverage: Coverage,
    private readonly siblings: Map<Shrink, SharedDecode>,
    private readonly shrink: Shrink,
  ) {
    siblings.set(shrink, this);
    this.result = start(this);
  }

  /** The next borrower decodes again. */
  readonly forget = (): void => {
    if (this.siblings.get(this.shrink) === this) this.siblings.delete(this.shrink);
  };
}

/** Only some files can be reduced, so room is taken for the full size until the pixels are there. */
const reservedBytes = (picture: EncodedPicture): number => roundedSize(declaredBytes(picture, 1));

const partOf = ({ picture, part }: Wanted): Box => part ?? wholeOf(picture);

/** Lends decoded pictures, so that all layers and views of one picture object share a decode. */
export class SharedDecodes {
  /** The room that borrowed pictures take, those on their way included. */
  borrowedBytes = 0;
  private readonly known = new WeakMap<EncodedPicture, Map<Shrink, SharedDecode>>();
  private readonly recentDecodes: RecentDecodes;

  constructor(private readonly decoders: Decoders) {
    this.recentDecodes = new RecentDecodes(decoders);
  }

  /** The new memory that borrowing would take. */
  missingBytes(wanted: Wanted, recent?: RecentPictures): number {
    const key = recent && cacheKey(wanted.picture, wanted.shrink);
    return this.find(wanted, recent) || (key && recent.get(key)) ? 0 : reservedBytes(wanted.picture);
  }

  borrow(wanted: Wanted, terms: DecodeTerms): SharedDecode {
    const shared = this.find(wanted, terms.recent) ?? this.begin(wanted, terms);
    shared.coverage.include(partOf(wanted));
    if (shared.borrowers++ === 0) this.borrowedBytes += shared.bytes;
    if (shared.idle) this.decoders.pool.markUsed(shared.idle);
    shared.idle = undefined;
    return shared;
  }

  /** `finished` says that the pixels are probably not wanted again, so that their memory may go to another image. */
  giveBack(shared: SharedDecode, finished: boolean): void {
    if (--shared.borrowers > 0) return;
    this.borrowedBytes -= shared.bytes;
    const { buffer, mayEscape, forget } = shared;
    if (!buffer) return forget();
    const state = mayEscape ? 'foreign' : finished ? 'finished' : 'wanted';
    this.decoders.pool.markIdle((shared.idle = { buffer, state, forget }));
  }

  /** Leaves decoded pixels to those who have borrowed them now. They take no room, and go with the last of those. */
  handOver(shared: SharedDecode): void {
    if (!shared.buffer) return;
    this.disown(shared);
    if (!shared.isKept) shared.forget();
  }

  /** Pixels that take no room, are never overwritten, and live as long as the picture object. */
  async keep(wanted: Wanted, cache?: DecodeCache): Promise<Decoded> {
    // Never given back.
    const shared = this.borrow(wanted, { cache, mayEscape: true });
    shared.isKept = true;
    this.resize(shared, 0);
    const decoded = await shared.result;
    this.disown(shared);
    return decoded;
  }

  private find(wanted: Wanted, recent?: RecentPictures): SharedDecode | undefined {
    const shared = this.known.get(wanted.picture)?.get(wanted.shrink);
    if (shared?.recent && shared.recent !== recent) return undefined;
    return shared?.coverage.canInclude(partOf(wanted)) ? shared : undefined;
  }

  private begin(wanted: Wanted, terms: DecodeTerms): SharedDecode {
    const { picture, shrink } = wanted;
    const byShrink = this.known.get(picture) ?? new Map<Shrink, SharedDecode>();
    this.known.set(picture, byShrink);
    const start = (shared: SharedDecode): Promise<Decoded> =>
      this.fill(shared, wanted, terms).catch((error: unknown) => {
        this.disown(shared);
        // The file may be there next time.
        shared.forget();
        throw error;
      });
    // A cache may keep the pixels. And where one view has outgrown the part that was decoded, more views may follow.
    const isWhole = terms.cache !== undefined || byShrink.has(shrink);
    const coverage = new Coverage(isWhole ? wholeOf(picture) : partOf(wanted));
    return new SharedDecode(start, terms.mayEscape, coverage, byShrink, shrink);
  }

  private async fill(shared: SharedDecode, { picture, shrink }: Wanted, terms: DecodeTerms): Promise<Decoded> {
    const { pool } = this.decoders;
    const { cache, recent, mayEscape, approve, inBackground } = terms;
    const { coverage } = shared;
    const key = (cache ?? recent) && cacheKey(picture, shrink);
    const allocate = (byteLength: number): Uint8Array => (mayEscape ? pool.takeNew(byteLength) : pool.take(byteLength));
    const cached = key && cache?.get(key);
    if (cached) return (shared.decoded = cached);
    if (key) shared.recent = recent;
    const held = key && recent?.get(key);
    if (held) return (shared.decoded = held);
    shared.bytes = reservedBytes(picture);
    const job = { picture, shrink, coverage, allocate, approve, inBackground };
    const work = key && recent ? this.recentDecodes.decode(job, key, recent) : decodeFile(this.decoders, job);
    const { decoded, milliseconds, isShared }: RecentDecode = await namingFile(picture.file, work);
    shared.milliseconds = milliseconds;
    if (isShared) this.resize(shared, 0);
    else {
      shared.recent = undefined;
      shared.buffer = decoded.data.buffer;
      if (!shared.isKept) this.resize(shared, roundedSize(shared.buffer.byteLength));
    }
    if (key) cache?.offer(key, decoded);
    return (shared.decoded = decoded);
  }

  private disown(shared: SharedDecode): void {
    if (shared.buffer) this.decoders.pool.disown(shared.buffer);
    shared.buffer = undefined;
    this.resize(shared, 0);
  }

  /** For one that is borrowed. */
  private resize(shared: SharedDecode, bytes: number): void {
    this.borrowedBytes += bytes - shared.bytes;
    shared.bytes = bytes;
  }
}
