import type { Matrix, Size } from './geometry.js';

/** A decoded file: 8-bit RGB, and what a decode says of it. Never write to the pixels. */
export interface CachedPicture extends Size {
  readonly data: Uint8Array;
  readonly toPicture: Matrix;
  readonly warnings: readonly { readonly code: string; readonly message: string }[];
}

/** Decoded pictures that all of a loader's threads share. */
export interface PictureCache {
  /** The pixels may be a view of shared memory. They stay valid for as long as they are held. */
  get(key: string): CachedPicture | undefined;
  /** Keeps a copy if there is room, so the caller may reuse the pixels' memory. */
  offer(key: string, picture: CachedPicture): void;
}

/** The pictures that a loader's threads have just decoded. Pixels from here are valid until the sample's batch is made. */
export interface RecentPictures {
  get(key: string): CachedPicture | undefined;
  /**
   * Waits for a thread that has begun the picture, or else decodes it, and keeps a copy if there is room for about
   * `bytes`. Gives the copy if there is one. A picture that `willBeKept` must be whole.
   */
  obtain(key: string, bytes: number, decode: (willBeKept: boolean) => Promise<CachedPicture>): Promise<CachedPicture>;
}

/** A loader's terms for decoding on one thread. Only `reducedDecode` changes a byte. */
export interface PictureMemory {
  /** The decoded bytes that this thread may hold at once. One sample alone may pass it. */
  readonly allowance: number;
  /** A sample whose pictures alone take more is refused. Infinite unless the user gave a budget. */
  readonly limit: number;
  readonly cache?: PictureCache;
  /** There for a tiled dataset, and while mixes draw recent partners. */
  readonly recent?: RecentPictures;
  /** The collator's choice, which holds for transforms that render too. */
  readonly reducedDecode?: boolean;
}
