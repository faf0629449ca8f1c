import { MasklineError } from '@maskline/core';
import { clearBytes } from '@maskline/core/engine';

/** Pairs of a start and an end, in rising order. The rest of the buffer is zero. */
type Dirt = readonly number[];

/** A buffer arrives on a thread as a new object, so its dirt travels in the same message. */
export type DirtList = readonly (readonly [SharedArrayBuffer, Dirt])[];

/** Reading costs nearly as much as clearing, so after the first reuses each has one part read, in turn. */
const WHOLE_AUDITS = 4;
const PARTS = 32;
const ZEROS = Buffer.alloc(64 * 1024);

/** For `readOnlyMasks`: where one thread's buffers were written, so that only that is cleared. */
export class DirtLedger {
  /** A buffer that is not here is new, and all zero. */
  private readonly dirtOf = new WeakMap<ArrayBufferLike, Dirt | 'anywhere'>();
  private audits = 0;

  /** Takes in buffers that have been used before. */
  note(buffers: readonly ArrayBufferLike[], known: DirtList = []): void {
    for (const buffer of buffers) this.soil(buffer);
    for (const [buffer, dirt] of known) this.dirtOf.set(buffer, dirt);
  }

  soil(buffer: ArrayBufferLike): void {
    this.dirtOf.set(buffer, 'anywhere');
  }

  list(buffers: readonly ArrayBufferLike[]): DirtList {
    return buffers.flatMap((buffer) => {
      const dirt = this.dirtOf.get(buffer);
      return buffer instanceof SharedArrayBuffer && typeof dirt === 'object' ? [[buffer, dirt] as const] : [];
    });
  }

  /** Clears bytes that start their buffer. Until they come back, only the `written` ranges may change. */
  clear(name: string, bytes: Uint8Array, written: Dirt): void {
    const { buffer, length } = bytes;
    const known = this.dirtOf.get(buffer);
    const dirt = known === 'anywhere' ? [0, buffer.byteLength] : (known ?? []);
    const beyond: number[] = [];
    for (let i = 0; i < dirt.length; i += 2) {
      if (dirt[i] < length) clearBytes(bytes.subarray(dirt[i], dirt[i + 1]));
      if (dirt[i + 1] > length) beyond.push(Math.max(dirt[i], length), dirt[i + 1]);
    }
    if (typeof known === 'object') this.audit(name, bytes);
    this.dirtOf.set(buffer, written.concat(beyond));
  }

  private audit(name: string, bytes: Uint8Array): void {
    const step = this.audits < WHOLE_AUDITS ? 1 : PARTS;
    for (let at = (this.audits++ % step) * ZEROS.length; at < bytes.length; at += step * ZEROS.length) {
      const length = Math.min(ZEROS.length, bytes.length - at);
      if (ZEROS.compare(bytes, at, at + length, 0, length) === 0) continue;
      const reason = `an earlier batch's ${name} were edited in place; edit a copy, or leave out \`readOnlyMasks\``;
      throw new MasklineError('MASKS_EDITED', reason, { stage: 'loader', kind: 'usage' });
    }
  }
}
