import type { Allocate, BatchData } from '@maskline/core';
import type { NamedBuffers } from '@maskline/core/engine';
import type { DirtList } from './zeroing.js';

/** The tensors that are in a file, with the byte of the segment at which each starts. Their own `data` is empty. */
export interface FilePlaces {
  readonly segment: number;
  readonly starts: Readonly<Record<string, number>>;
}

/** A finished batch, on its way to the caller. Plain data. */
export interface Parcel {
  readonly data: BatchData;
  /** The buffers to move with it between threads. The rest is shared or copied. */
  readonly transfer: ArrayBuffer[];
  readonly dirt?: DirtList;
  readonly inFile?: FilePlaces;
}

/** The memory of a released batch, on its way to another. Plain data. */
export interface Spare {
  readonly buffers: NamedBuffers;
  readonly dirt?: DirtList;
  readonly segment?: number;
}

/** The memory of one batch while it is being made. It ends with one of the two calls. */
export interface Lease {
  readonly allocate: Allocate;
  handOver(data: BatchData): Parcel;
  discard(): void;
}

/** One way for a batch's bytes to travel. Each thread has its own. It supplies memory, and never sees a collator. */
export interface Transport {
  /** On the thread that makes a batch. Without `mayShare`, new buffers are ones that V8 counts and collects. */
  lease(spare: Spare | undefined, mayShare: boolean): Lease;
  /** On the caller's thread. Empties the batch's large tensors. */
  takeBack(parcel: Parcel): Spare;
  /** Gives memory that no batch needs back to the system. */
  discard(spare: Spare): void;
}

export const isTransferable = (buffer: ArrayBufferLike): buffer is ArrayBuffer => buffer instanceof ArrayBuffer;

export const transferablesOf = (spare?: Spare): ArrayBuffer[] =>
  Object.values(spare?.buffers ?? {}).filter(isTransferable);
