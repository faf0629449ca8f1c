// Clears reused batch memory: whole, or for `readOnlyMasks` only where it was written.
import { MasklineError } from '@maskline/core';

/** Pairs of a start and an end, in rising order. The rest of the buffer is zero. */
type Dirt = readonly number[];

/** A buffer arrives on a thread as a new object, so its dirt travels in the same message. */
export type DirtList = readonly (readonly [ArrayBufferLike, Dirt])[];

const dirtOf = new WeakMap<ArrayBufferLike, Dirt>();

export function listDirt(buffers: Iterable<ArrayBufferLike>): DirtList {
  return [...buffers].filter((buffer) => dirtOf.has(buffer)).map((buffer) => [buffer, dirtOf.get(buffer)!]);
}

export function noteDirt(list: DirtList): void {
  for (const [buffer, dirt] of list) dirtOf.set(buffer, dirt);
}

export const forgetDirt = (buffer: ArrayBufferLike): void => void dirtOf.delete(buffer);

const asBuffer = ({ buffer, byteOffset, length }: Uint8Array): Buffer => Buffer.from(buffer, byteOffset, length);

// Given anything but a number, Buffer's `fill` is a memset. A typed array's goes through shared memory byte by byte.
const ZERO = false as unknown as number;

export const clearAll = (bytes: Uint8Array): unknown => asBuffer(bytes).fill(ZERO);

/** Clears bytes that start their buffer. Until they come back, only the `written` ranges may change. */
export function clearDirt(name: string, bytes: Uint8Array, written: Dirt): void {
  const { buffer, length } = bytes;
  const known = dirtOf.get(buffer);
  const dirt = known ?? [0, buffer.byteLength];
  const view = asBuffer(bytes);
  const beyond: number[] = [];
  for (let i = 0; i < dirt.length; i += 2) {
    if (dirt[i] < length) view.fill(ZERO, dirt[i], Math.min(dirt[i + 1], length));
    if (dirt[i + 1] > length) beyond.push(Math.max(dirt[i], length), dirt[i + 1]);
  }
  if (known) audit(name, view);
  dirtOf.set(buffer, written.concat(beyond));
}

/** Reading costs nearly as much as clearing, so after the first reuses each has one part read, in turn. */
const WHOLE_AUDITS = 4;
const PARTS = 32;
const ZEROS = Buffer.alloc(64 * 1024);
let audits = 0;

function audit(name: string, bytes: Buffer): void {
  const step = audits < WHOLE_AUDITS ? 1 : PARTS;
  for (let at = (audits++ % step) * ZEROS.length; at < bytes.length; at += step * ZEROS.length) {
    const length = Math.min(ZEROS.length, bytes.length - at);
    if (bytes.compare(ZEROS, 0, length, at, at + length) === 0) continue;
    const reason = `an earlier batch's ${name} were edited in place; edit a copy, or leave out readOnlyMasks`;
    throw new MasklineError('MASKS_EDITED', reason, { stage: 'loader', kind: 'usage' });
  }
}
