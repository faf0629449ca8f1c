import { MasklineError } from '@maskline/core';

/** A memory of up to this size is always kept. */
const KEPT_BYTES = 16 * 2 ** 20;

/** After this many small jobs in a row, the large one counts as an exception. */
const SMALL_JOBS = 32;

/** WebAssembly memory never shrinks, so an instance that has grown far past its jobs is replaced. */
export class WasmInstance<Exports extends { readonly memory: WebAssembly.Memory }> {
  private module?: WebAssembly.Module;
  private exports?: Exports;
  private smallJobs = 0;

  constructor(private readonly load: () => WebAssembly.Module) {}

  /** Call between jobs, with the bytes that a job takes. */
  forJob(bytes: number): Exports {
    const size = this.exports?.memory.buffer.byteLength ?? 0;
    this.smallJobs = size > KEPT_BYTES && bytes < size / 4 ? this.smallJobs + 1 : 0;
    if (this.exports && this.smallJobs < SMALL_JOBS) return this.exports;
    this.smallJobs = 0;
    return (this.exports = { ...instantiate((this.module ??= this.load())).exports } as unknown as Exports);
  }
}

function instantiate(module: WebAssembly.Module): WebAssembly.Instance {
  try {
    return new WebAssembly.Instance(module);
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    const reason =
      'WebAssembly reserves 20 GB of address space a thread, which it never fills, and the system refused; ' +
      'lift the limit (ulimit -v), or set NODE_OPTIONS=--disable-wasm-trap-handler, which needs Node 20.15';
    throw new MasklineError('NO_ADDRESS_SPACE', reason, { kind: 'run', cause });
  }
}
