import type { Box, RawPicture, Size } from '@maskline/core';
import type { Header, ImageFormat } from './decode/image-info.js';

/** All that the codecs and the renderer ask of the place where they run. */
export interface Platform {
  readonly memory: Memory;
  readonly codecs: Codecs;
  readonly filters: Filters;
  /**
   * Rejects with `MISSING_IMAGE`, `UNREADABLE_IMAGE` or the system's own fault, and so do the file's reads.
   * Waiting for a pipe `inBackground` does not keep the process alive.
   */
  open(path: string, inBackground?: boolean): Promise<OpenFile>;
  loadWasm(name: 'render' | 'jpeg' | 'remap'): WebAssembly.Module;
  /** Resolves after all promises that can settle without waiting. */
  nextTurn(): Promise<void>;
}

export interface OpenFile {
  /** Undefined where only `readAll` can tell, as for a pipe. */
  readonly size: number | undefined;
  /** Fills the bytes, or as many as the file has, and says how many. A pipe has no `from`. */
  read(into: Uint8Array, from?: number): Promise<number>;
  readAll(): Promise<Uint8Array>;
  close(): void;
}

export interface Memory {
  /** The whole of a new buffer. It may hold anything. */
  allocate(byteLength: number): Uint8Array;
  /** As `allocate`, for pixels that go to the caller, and so are left to the garbage collector. */
  allocateForCaller(byteLength: number): Uint8Array;
  /** May empty a buffer at once, so that it need not wait for the garbage collector. */
  free(buffer: ArrayBufferLike): void;
  copierInto(target: Uint8Array): Copier;
}

/** Copies the first bytes of a source, by default all, and as fast if either side is shared memory. */
export type Copier = (source: Uint8Array, at: number, length?: number) => void;

/** Interleaved channels, row by row, in a buffer of their own. */
export interface Samples extends Size {
  readonly channels: number;
  readonly data: Uint8Array;
}

export interface Encoding {
  readonly format: 'png' | 'jpeg';
  readonly quality: number;
  readonly overlaySvg?: string;
}

/** For all that our own JPEG decoder leaves. A fault of the file is a `BROKEN_IMAGE` or an `UNSUPPORTED_IMAGE`. */
export interface Codecs {
  /** Only a tiled TIFF is given by its path. */
  readHeader(file: Uint8Array | string, format: ImageFormat): Promise<Header>;
  /** Stored values without alpha: RGB or CMYK, at the header's depth. */
  decode(bytes: Uint8Array, header: Header): Promise<Samples>;
  /** As `decode`, for a part of a tiled TIFF, of which only that is read. The header has the part's size. */
  decodeRegion(file: Uint8Array | string, header: Header, part: Box): Promise<Samples>;
  /** To RGBA, where `decode` cannot read a BMP. */
  readonly decodeBmp?: (bytes: Uint8Array) => Samples;
  /** What the parts of a PNG's zlib stream hold, which may be no more than `length` bytes. */
  inflate(parts: readonly Uint8Array[], length: number): Uint8Array;
  encode(picture: RawPicture, encoding: Encoding): Promise<Uint8Array>;
}

export interface Compression {
  readonly format: 'jpeg' | 'webp';
  /** A whole number from 1 to 100. */
  readonly quality: number;
}

export interface Filters {
  /** Each channel's median in a square of this side, with repeated edges, as 8-bit RGB. */
  median(picture: RawPicture, size: number): Promise<Uint8Array>;
  /** The content of a lossy file, with colour at half resolution. */
  compress(picture: RawPicture, compression: Compression): Promise<Uint8Array>;
}
