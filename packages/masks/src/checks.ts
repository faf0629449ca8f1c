import type { Polygon, Size } from './types.js';

export const MAX_PIXELS = 2 ** 31 - 1;

type Code = 'BAD_RLE' | 'BAD_POLYGON' | 'BAD_BOX' | 'BAD_MATRIX' | 'BAD_OPTION' | 'BAD_SIZE' | 'SIZE_MISMATCH';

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

export function expectPairs({ length }: Polygon): void {
  if (length % 2 === 0) return;
  const found = length === undefined ? 'is no list' : `has ${length} numbers`;
  const message = `A polygon is a list of x, y pairs, but this one ${found}.`;
  throw maskError('BAD_POLYGON', message, { expected: 'an even count', actual: length });
}

export function badOption(name: string, expected: string, actual: unknown): Error {
  const shown = typeof actual === 'number' ? actual : JSON.stringify(actual);
  return maskError('BAD_OPTION', `The ${name} must be ${expected}, but is ${shown}.`, { expected, actual });
}

export function knownOptions<Options extends object>(options: Options, names: readonly (keyof Options)[]): Options {
  const isObject = typeof options === 'object' && options !== null;
  if (isObject && Object.keys(options).every((key) => names.includes(key as keyof Options))) return options;
  throw badOption('last argument', `an object with no keys but ${names.join(', ')}`, options);
}
