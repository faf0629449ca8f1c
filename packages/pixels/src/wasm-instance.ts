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
    return (this.exports = {
      ...new WebAssembly.Instance((this.module ??= this.load())).exports,
    } as unknown as Exports);
  }
}
