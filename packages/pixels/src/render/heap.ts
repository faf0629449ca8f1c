import type { Copier, Memory, Platform } from '../platform.js';
import { WasmInstance } from '../wasm-instance.js';
import type { Kernels } from './kernels.js';
import type { Layout } from './records.js';

const PAGE_BYTES = 65536;

/** Kernels may run this far past an array. */
const SLACK_BYTES = 64;

/** Room for a picture of a megapixel. */
const RESIDENT_BYTES = 3 * 2 ** 20;

/** A length with room for a kernel's overrun, in whole cache lines. */
export const withSlack = (bytes: number): number => Math.ceil(bytes / 64) * 64 + SLACK_BYTES;

/**
 * The kernels, and their memory, handed out from the bottom. A job is synchronous and starts with `reset`.
 * Growing replaces the views, so read them after the last `take`.
 */
export class Heap {
  bytes = new Uint8Array(0);
  int32 = new Int32Array(0);
  float32 = new Float32Array(0);
  /** These two are there from the first `reset`. */
  kernels!: Kernels;
  copyIn!: Copier;
  /** For bytes outside the heap. */
  readonly memory: Memory;
  private readonly wasm: WasmInstance<Kernels>;
  /** The address of RESIDENT_BYTES that outlast a job. */
  private bottom = 0;
  private top = 0;
  private previous?: Uint8Array;
  private resident?: Uint8Array;

  constructor(platform: Pick<Platform, 'loadWasm' | 'memory'>) {
    this.memory = platform.memory;
    this.wasm = new WasmInstance(() => platform.loadWasm('render'));
  }

  reset(): void {
    const kernels = this.wasm.forJob(this.top);
    if (kernels !== this.kernels) {
      this.kernels = kernels;
      this.bottom = withSlack(kernels.heapBase());
      this.bytes = new Uint8Array(0);
      this.resident = undefined;
    }
    this.top = this.bottom;
    this.take(RESIDENT_BYTES);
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

  /** The address of a record for a kernel to read. `floats` are its f32 fields. */
  takeRecord<Field extends string, Float extends Field = never>(
    layout: Layout<Field>,
    integers: NoInfer<Record<Exclude<Field, Float>, number>>,
    floats?: Record<Float, number>,
  ): number {
    const address = this.take(4 * Object.keys(layout).length);
    const first = address >> 2;
    for (const field in integers) this.int32[first + layout[field as Field]] = integers[field as keyof typeof integers];
    for (const field in floats) this.float32[first + layout[field as Field]] = floats[field as Float];
    return address;
  }

  /**
   * Call before a render, with pixels that never change. Those that come twice in a row stay in the heap,
   * so that many crops of an image copy it once.
   */
  noteUse(data: Uint8Array): void {
    if (data.length > RESIDENT_BYTES) return;
    if (data === this.previous && data !== this.resident) this.copyIn((this.resident = data), this.bottom);
    this.previous = data;
  }

  /** The address of these pixels in the heap, or 0. */
  residentAt(data: Uint8Array): number {
    return data === this.resident ? this.bottom : 0;
  }

  private grow(): void {
    const { memory } = this.kernels;
    memory.grow(Math.max(Math.ceil((this.top - memory.buffer.byteLength) / PAGE_BYTES), 0) + 16);
    this.bytes = new Uint8Array(memory.buffer);
    this.copyIn = this.memory.copierInto(this.bytes);
    this.int32 = new Int32Array(memory.buffer);
    this.float32 = new Float32Array(memory.buffer);
  }
}
