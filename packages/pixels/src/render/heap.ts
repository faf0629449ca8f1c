import { kernels } from './kernels.js';

const PAGE_BYTES = 65536;

/** Kernels may run this far past an array. */
const SLACK_BYTES = 64;

/** Room for a picture of a megapixel. */
export const KEPT_BYTES = 3 * 2 ** 20;

/** A length with room for a kernel's overrun, in whole cache lines. */
export const withSlack = (bytes: number): number => Math.ceil(bytes / 64) * 64 + SLACK_BYTES;

/**
 * The kernels' memory, handed out from the bottom. A job is synchronous and starts with `reset`.
 * Growing replaces the views, so read them after the last `take`.
 */
class Heap {
  bytes = new Uint8Array(0);
  int32 = new Int32Array(0);
  float32 = new Float32Array(0);
  /** The address of KEPT_BYTES that outlast a job. */
  readonly kept = withSlack(kernels.heapBase());
  private top = 0;

  reset(): void {
    this.top = this.kept;
    this.take(KEPT_BYTES);
  }

  /** The address of memory that may hold anything. */
  take(byteLength: number): number {
    const address = this.top;
    this.top += withSlack(byteLength);
    if (this.top > this.bytes.length) this.grow();
    return address;
  }

  takeZeroed(byteLength: number): number {
    const address = this.take(byteLength);
    this.bytes.fill(0, address, this.top);
    return address;
  }

  /** The address of a copy of some integers, which a kernel reads as a record. */
  takeRecord(fields: readonly number[]): number {
    const address = this.take(4 * fields.length);
    this.int32.set(fields, address >> 2);
    return address;
  }

  private grow(): void {
    const { memory } = kernels;
    memory.grow(Math.max(Math.ceil((this.top - memory.buffer.byteLength) / PAGE_BYTES), 0) + 16);
    this.bytes = new Uint8Array(memory.buffer);
    this.int32 = new Int32Array(memory.buffer);
    this.float32 = new Float32Array(memory.buffer);
  }
}

export const heap = new Heap();
