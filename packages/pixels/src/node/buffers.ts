import { MessageChannel, type MessagePort } from 'node:worker_threads';
import type { Copier, Memory } from '../platform.js';

/** Smaller buffers are left to the garbage collector. */
export const FREED_BYTES = 2 ** 21;

export const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

export class NodeMemory implements Memory {
  private closedPort?: MessagePort;

  allocate(byteLength: number): Uint8Array {
    return new Uint8Array(Buffer.allocUnsafeSlow(byteLength).buffer);
  }

  /** A buffer that is transferred to nobody is freed on the spot. */
  free(buffer: ArrayBufferLike): void {
    if (buffer.byteLength < FREED_BYTES) return;
    if (!this.closedPort) (this.closedPort = new MessageChannel().port1).close();
    this.closedPort.postMessage(null, [buffer as ArrayBuffer]);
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
