import { createRandom, createSample, invert, type Matrix, movePoint, type Size } from '@maskline/core';

/** Noise, which hides no resampling error. */
export function noise(width: number, height: number, seed = 0) {
  const random = createRandom(seed, width, height);
  const data = Uint8Array.from({ length: 3 * width * height }, () => random.integer(0, 255));
  return { kind: 'raw' as const, width, height, data };
}

export function painted(width: number, height: number, color: (x: number, y: number) => readonly number[]) {
  const data = new Uint8Array(3 * width * height);
  for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) data.set(color(x, y), 3 * (y * width + x));
  return createSample({ picture: { kind: 'raw', width, height, data } });
}

export function largestGap(a: ArrayLike<number>, b: ArrayLike<number>) {
  if (a.length !== b.length) throw new Error(`lengths differ: ${a.length} and ${b.length}`);
  let gap = 0;
  for (let i = 0; i < a.length; i++) gap = Math.max(gap, Math.abs(a[i] - b[i]));
  return gap;
}

/** One placement, slowly: every output weighs every source pixel. Interleaved RGB, unrounded. */
export function plainRender(picture: Size & { data: Uint8Array }, matrix: Matrix, size: Size, antialias: boolean) {
  const out = new Float64Array(3 * size.width * size.height);
  const radius = (scale: number) => (antialias ? Math.max(1 / Math.abs(scale), 1) : 1);
  const [radiusX, radiusY] = [radius(Math.hypot(matrix[0], matrix[3])), radius(Math.hypot(matrix[1], matrix[4]))];
  for (let pixel = 0; pixel < size.width * size.height; pixel++) {
    const [x, y] = movePoint(invert(matrix), (pixel % size.width) + 0.5, Math.floor(pixel / size.width) + 0.5);
    if (x < 0 || y < 0 || x > picture.width || y > picture.height) continue;
    let total = 0;
    for (let row = 0; row < picture.height; row++) {
      for (let column = 0; column < picture.width; column++) {
        const weight =
          Math.max(1 - Math.abs(column + 0.5 - x) / radiusX, 0) * Math.max(1 - Math.abs(row + 0.5 - y) / radiusY, 0);
        total += weight;
        for (let c = 0; c < 3; c++) out[3 * pixel + c] += weight * picture.data[3 * (row * picture.width + column) + c];
      }
    }
    for (let c = 0; c < 3; c++) out[3 * pixel + c] /= total;
  }
  return out;
}
