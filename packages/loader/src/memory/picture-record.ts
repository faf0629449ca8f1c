// A picture in shared memory: the length of a header, the header as JSON, and the pixels.
import type { CachedPicture } from '@maskline/core/engine';

interface Header extends Omit<CachedPicture, 'data'> {
  readonly key: string;
}

export interface PictureRecord {
  readonly bytes: number;
  write(memory: SharedArrayBuffer, start: number): void;
}

const LENGTH_BYTES = 4;

/** Copies to and from shared memory go by whole words only where both sides are aligned. */
const aligned = (bytes: number): number => Math.ceil(bytes / 64) * 64;

export function toRecord(key: string, { width, height, data, toPicture, warnings }: CachedPicture): PictureRecord {
  const header = Buffer.from(JSON.stringify({ key, width, height, toPicture, warnings } satisfies Header));
  const before = aligned(LENGTH_BYTES + header.length);
  return {
    bytes: before + aligned(data.length),
    write(memory, start) {
      new DataView(memory, start).setUint32(0, header.length);
      new Uint8Array(memory, start + LENGTH_BYTES, header.length).set(header);
      // `fill` is memcpy, where `set` is several times slower on shared memory.
      Buffer.from(memory, start + before, data.length).fill(data);
    },
  };
}

/** Undefined if the record has another key. The pixels are a view of the memory. */
export function readRecord(memory: SharedArrayBuffer, start: number, key: string): CachedPicture | undefined {
  const length = new DataView(memory, start).getUint32(0);
  const { key: stored, ...picture } = JSON.parse(
    Buffer.from(memory, start + LENGTH_BYTES, length).toString(),
  ) as Header;
  if (stored !== key) return undefined;
  const data = new Uint8Array(memory, start + aligned(LENGTH_BYTES + length), 3 * picture.width * picture.height);
  return { ...picture, data };
}

/** FNV-1a. */
export function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}
