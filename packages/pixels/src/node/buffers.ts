import { freeBuffer } from '@maskline/core/engine';
import type { Copier, Memory } from '../platform.js';

/** Smaller buffers are left to the garbage collector. */
export const FREED_BYTES = 2 ** 21;

/**
 * V8 frees dead buffers 32 MiB at a time. glibc gives so much back to the system, and the next pictures fault it in
 * again, which takes longer than blurring them. But it keeps twice the size of the largest block that was ever freed,
 * so one of this size is freed untouched.
 */
const PRIMER_BYTES = 20 * 2 ** 20;

export const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

export class NodeMemory implements Memory {
  private isPrimed = false;

  allocate(byteLength: number): Uint8Array {
    return new Uint8Array(Buffer.allocUnsafeSlow(byteLength).buffer);
  }

  allocateForCaller(byteLength: number): Uint8Array {
    if (!this.isPrimed) freeBuffer(Buffer.allocUnsafeSlow(PRIMER_BYTES).buffer);
    this.isPrimed = true;
    return this.allocate(byteLength);
  }

  free(buffer: ArrayBufferLike): void {
    if (buffer.byteLength >= FREED_BYTES) freeBuffer(buffer);
  }

  copierInto(target: Uint8Array): Copier {
    const out = asBuffer(target);
    const isPrivate = target.buffer instanceof ArrayBuffer;
    return (source, at, length = source.length) => {
      if (isPrivate && length === source.length && source.buffer instanceof ArrayBuffer) target.set(source, at);
      // Buffer's `fill` is memcpy on shared memory too, where `set` and `copy` are several times slower.
      else out.fill(source, at, at + length);
    };
  }
}
