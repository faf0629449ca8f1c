import type { Size } from './types.js';

export const MAX_PIXELS = 2 ** 31 - 1;

type Code = 'BAD_RLE' | 'BAD_POLYGON' | 'BAD_BOX' | 'BAD_MATRIX' | 'BAD_SIZE' | 'SIZE_MISMATCH';

export function maskError(code: Code, message: string, values: { expected?: unknown; actual?: unknown } = {}): Error {
  return Object.assign(new Error(message), { code }, values);
}

export const describeSize = ({ width, height }: Size): string => `${width} wide and ${height} high`;

export function expectSize(size: Size): void {
  const { width, height } = size;
  if (Number.isInteger(width) && Number.isInteger(height) && width > 0 && height > 0 && width * height <= MAX_PIXELS) {
    return;
  }
  const expected = `whole, positive sides and at most ${MAX_PIXELS} pixels`;
  const actual = describeSize(size);
  throw maskError('BAD_SIZE', `A mask needs ${expected}, but this one is ${actual}.`, { expected, actual });
}

export function expectSameSize(first: Size, second: Size): void {
  if (first.width === second.width && first.height === second.height) return;
  const expected = describeSize(first);
  const actual = describeSize(second);
  throw maskError('SIZE_MISMATCH', `Masks must have one size, but one is ${expected} and another ${actual}.`, {
    expected,
    actual,
  });
}
