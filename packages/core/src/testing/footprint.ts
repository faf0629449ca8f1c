import type { Box } from '../geometry.js';
import type { RawPicture } from '../picture.js';

/** A change below this many levels may be a side effect, as of a contrast change on the image's mean. */
const CLEAR_CHANGE = 32;

/**
 * Where an object ended up: the pixels that differ between two outputs whose inputs differed only in its colour.
 * That holds whatever a transform does to colours. Edges are soft, so between `isSure` and `isTouched` lies a margin.
 */
export class Footprint {
  readonly width: number;
  readonly height: number;
  private readonly change: Uint8Array;
  private readonly strongest: number;

  constructor(plain: RawPicture, highlighted: RawPicture) {
    ({ width: this.width, height: this.height } = plain);
    this.change = new Uint8Array(this.width * this.height);
    let strongest = 0;
    const [before, after] = [plain.data, highlighted.data];
    for (let at = 0; at < before.length; at++) {
      if (before[at] === after[at]) continue;
      const pixel = Math.floor(at / 3);
      this.change[pixel] = Math.max(this.change[pixel], Math.abs(before[at] - after[at]));
      strongest = Math.max(strongest, this.change[pixel]);
    }
    this.strongest = strongest;
  }

  /** The pixel is the object's beyond doubt. */
  isSure(x: number, y: number): boolean {
    return this.change[y * this.width + x] > Math.max(0.8 * this.strongest, CLEAR_CHANGE);
  }

  /** The object has some part in the pixel. */
  isTouched(x: number, y: number): boolean {
    return this.change[y * this.width + x] > 0.1 * this.strongest;
  }

  /** The object has some part at a point, or next to it. */
  shows(x: number, y: number): boolean {
    return this.near(Math.floor(x), Math.floor(y), (column, row) => this.isTouched(column, row));
  }

  /** The box around all that the object touches. */
  extent(): Box | undefined {
    let [left, top, right, bottom] = [this.width, this.height, 0, 0];
    for (let y = 0; y < this.height; y++) {
      for (let x = 0; x < this.width; x++) {
        if (!this.isTouched(x, y)) continue;
        [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x + 1), y + 1];
      }
    }
    return left < right ? [left, top, right, bottom] : undefined;
  }

  /** The first pixel that passes a test, in words. */
  find(test: (x: number, y: number) => boolean): string | undefined {
    for (let y = 0; y < this.height; y++) {
      for (let x = 0; x < this.width; x++) if (test(x, y)) return `(${x}, ${y})`;
    }
    return undefined;
  }

  /** Whether a pixel, or one of its neighbours on the canvas, passes a test. */
  near(x: number, y: number, test: (x: number, y: number) => boolean): boolean {
    for (let row = Math.max(y - 1, 0); row <= Math.min(y + 1, this.height - 1); row++) {
      for (let column = Math.max(x - 1, 0); column <= Math.min(x + 1, this.width - 1); column++) {
        if (test(column, row)) return true;
      }
    }
    return false;
  }
}
