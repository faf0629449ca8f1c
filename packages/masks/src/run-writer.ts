import { Scratch } from './scratch.js';
import type { Runs, Size } from './types.js';

/** Builds canonical runs from the column-major positions, in rising order, at which the mask changes value. */
class RunWriter {
  private readonly scratch = new Scratch();
  private changes = this.scratch.reserve(0);
  private length = 0;

  /** Begins an empty mask. */
  begin(): void {
    this.length = 0;
  }

  /** Two changes at one position cancel, which removes empty runs and joins those that touch. */
  change(position: number): void {
    const { length } = this;
    if (length > 0 && this.changes[length - 1] === position) {
      this.length = length - 1;
      return;
    }
    if (length === this.changes.length) this.changes = this.scratch.reserve(length + 1);
    this.changes[length] = position;
    this.length = length + 1;
  }

  finish({ width, height }: Size): Runs {
    const { changes } = this;
    const total = width * height;
    const length = this.length > 0 && changes[this.length - 1] === total ? this.length - 1 : this.length;
    const counts = new Int32Array(length + 1);
    let previous = 0;
    for (let index = 0; index < length; index++) {
      counts[index] = changes[index] - previous;
      previous = changes[index];
    }
    counts[length] = total - previous;
    return { width, height, counts };
  }
}

export const writer = new RunWriter();

/** The first pixel whose centre is at or past `edge`, limited to `0..limit`. */
export function firstPixelFrom(edge: number, limit: number): number {
  const pixel = Math.ceil(edge - 0.5);
  return pixel <= 0 ? 0 : pixel >= limit ? limit : pixel | 0;
}
