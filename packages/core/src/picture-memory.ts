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

/** A loader's terms for decoding on one thread. Only `reducedDecode` changes a byte. */
export interface PictureMemory {
  /** The decoded bytes that this thread may hold at once. One sample alone may pass it. */
  readonly allowance: number;
  /** A sample whose pictures alone take more is refused. Infinite unless the user gave a budget. */
  readonly limit: number;
  readonly cache?: PictureCache;
  /** The collator's choice, which holds for transforms that render too. */
  readonly reducedDecode?: boolean;
}
