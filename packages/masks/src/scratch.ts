/**
 * Working memory that is reused between calls, because allocating a typed array costs more than most mask operations.
 * Every operation is synchronous and copies its result out, so sharing is safe.
 */
export class Scratch {
  private array = new Int32Array(1024);

  /** At least `length` entries. Those written before are kept, but an array returned earlier may be stale. */
  reserve(length: number): Int32Array {
    if (length > this.array.length) {
      const larger = new Int32Array(Math.max(length, 2 * this.array.length));
      larger.set(this.array);
      this.array = larger;
    }
    return this.array;
  }
}
