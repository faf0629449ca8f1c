import type { Box, Outline, Size } from '@maskline/core';
import { polygonExtent } from '@maskline/masks';

/** The first pixel whose centre is at or past a coordinate. Rounding error must not decide a tie. */
const firstPixelFrom = (coordinate: number): number => Math.ceil(coordinate - 0.5 - 1e-9) | 0;

/** Past any row, and still a small integer to V8. */
const NEVER = 2 ** 30 - 1;

/** Whether an outline is an upright rectangle. */
export function isUpright(outline: Outline): boolean {
  for (let i = 0; i < outline.length; i += 2) {
    const next = (i + 2) % outline.length;
    const slant = Math.min(Math.abs(outline[next] - outline[i]), Math.abs(outline[next + 1] - outline[i + 1]));
    if (slant > 1e-9) return false;
  }
  return true;
}

/** The least and greatest x of a convex outline between two heights, or an inverted pair if it has none. */
export function extentBetween(outline: Outline, top: number, bottom: number): [number, number] {
  let least = Infinity;
  let greatest = -Infinity;
  for (let i = 0; i < outline.length; i += 2) {
    const next = (i + 2) % outline.length;
    const x = outline[i];
    const y = outline[i + 1];
    const rise = outline[next + 1] - y;
    const from = Math.max(Math.min(y, y + rise), top);
    const to = Math.min(Math.max(y, y + rise), bottom);
    if (from > to) continue;
    const run = outline[next] - x;
    const a = rise === 0 ? x : x + (run * (from - y)) / rise;
    const b = rise === 0 ? x + run : x + (run * (to - y)) / rise;
    least = Math.min(least, a, b);
    greatest = Math.max(greatest, a, b);
  }
  return [least, greatest];
}

/** The pixels of each row whose centres lie in an outline. Left and top edges count as inside, as for masks. */
export class Spans {
  /** Whole pixels. */
  readonly bounds: Box;
  left = 0;
  right = 0;
  private readonly upright: boolean;

  constructor(
    private readonly outline: Outline,
    limit: Box,
  ) {
    const [x1, y1, x2, y2] = polygonExtent([outline]).map(firstPixelFrom);
    this.bounds = [Math.max(x1, limit[0]), Math.max(y1, limit[1]), Math.min(x2, limit[2]), Math.min(y2, limit[3])];
    this.upright = isUpright(outline);
  }

  get isEmpty(): boolean {
    return !(this.bounds[0] < this.bounds[2] && this.bounds[1] < this.bounds[3]);
  }

  covers({ width, height }: Size): boolean {
    const [left, top, right, bottom] = this.bounds;
    return this.upright && left === 0 && top === 0 && right === width && bottom === height;
  }

  /** A row past `y`, up to which the span stays as it is. */
  sameUntil(y: number): number {
    const { bounds } = this;
    if (y < bounds[1]) return bounds[1];
    if (y >= bounds[3]) return NEVER;
    return this.upright ? bounds[3] : y + 1;
  }

  /** Sets `left` and `right` to the span of row `y` within some columns. It is empty if `left >= right`. */
  moveTo(y: number, left: number, right: number): void {
    const { bounds } = this;
    this.left = Math.max(left, bounds[0]);
    this.right = y >= bounds[1] && y < bounds[3] ? Math.min(right, bounds[2]) : this.left;
    if (this.upright || this.left >= this.right) return;
    const [least, greatest] = extentBetween(this.outline, y + 0.5 - 1e-9, y + 0.5 + 1e-9);
    if (least > greatest) {
      this.right = this.left;
    } else {
      this.left = Math.max(this.left, firstPixelFrom(least));
      this.right = Math.min(this.right, firstPixelFrom(greatest));
    }
  }
}
