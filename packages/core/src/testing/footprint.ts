import type { Box } from '../geometry.js';
import type { RawPicture } from '../picture.js';

/** A change below this many levels may be a side effect, as of a contrast change on the image's mean. */
const CLEAR_CHANGE = 32;

/**
 * Where an object ended up: the pixels that differ between two outputs whose inputs differed only in its colour.
 * That holds whatever a transform does to colours. Edges are soft, so between sure and touched lies a margin.
 */
export class Footprint {
  readonly width: number;
  readonly height: number;
  private readonly change: Uint8Array;
  private readonly sureAbove: number;
  private readonly touchedAbove: number;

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
    this.sureAbove = Math.max(0.8 * strongest, CLEAR_CHANGE);
    this.touchedAbove = 0.1 * strongest;
  }

  /** The object has some part in the pixel. */
  isTouched(x: number, y: number): boolean {
    return this.change[y * this.width + x] > this.touchedAbove;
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

  /** The first pixel that is the object's beyond doubt, and that passes a test, in words. */
  findSure(test: (x: number, y: number) => boolean): string | undefined {
    const { change, sureAbove, width } = this;
    for (let at = 0; at < change.length; at++) {
      if (change[at] > sureAbove && test(at % width, Math.floor(at / width))) return this.nameOf(at);
    }
    return undefined;
  }

  /** The first pixel of a bitmap that the object has no part in, and that passes a test, in words. */
  findUntouched(bitmap: Uint8Array, test: (x: number, y: number) => boolean): string | undefined {
    const { change, touchedAbove, width } = this;
    for (let at = bitmap.indexOf(1); at >= 0; at = bitmap.indexOf(1, at + 1)) {
      if (change[at] <= touchedAbove && test(at % width, Math.floor(at / width))) return this.nameOf(at);
    }
    return undefined;
  }

  private nameOf(pixel: number): string {
    return `(${pixel % this.width}, ${Math.floor(pixel / this.width)})`;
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
