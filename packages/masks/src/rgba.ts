import { fromBitmap } from './bitmap.js';
import { badOption, describeSize, expectSameSize, expectSize, knownOptions, maskError } from './checks.js';
import { paintWords } from './paint.js';
import type { Runs, Size } from './types.js';

const CHANNELS = ['red', 'green', 'blue', 'alpha'] as const;

/** Row-major, with four bytes a pixel. An `ImageData` is one. */
export interface RgbaImage extends Size {
  readonly data: Uint8Array | Uint8ClampedArray;
}

/** `Uint8ClampedArray<ArrayBuffer>`, which `ImageData` wants, in words that TypeScript before 5.7 reads too. */
type OwnBytes = ReturnType<Uint8ClampedArray['slice']>;

export interface FromRgbaOptions {
  /** What is compared with the threshold. Default `alpha`, as suits a brush on an empty canvas. */
  readonly channel?: (typeof CHANNELS)[number];
  /** Foreground is above this. Default 127. */
  readonly threshold?: number;
  /** In place of those: foreground has exactly this colour. With three bytes, any alpha but 0 will do. */
  readonly color?: readonly number[];
}

/** The mask that an image shows. */
export function fromRgba(image: RgbaImage, options: FromRgbaOptions = {}): Runs {
  expectImage(image);
  const { channel = 'alpha', threshold = 127, color } = knownOptions(options, ['channel', 'threshold', 'color']);
  const { data, width, height } = image;
  const bitmap = new Uint8Array(width * height);
  if (color === undefined) {
    if (!CHANNELS.includes(channel)) throw badOption('channel', `one of ${CHANNELS.join(', ')}`, channel);
    if (!isByte(threshold)) throw badOption('threshold', 'a whole number from 0 to 255', threshold);
    const offset = CHANNELS.indexOf(channel);
    for (let pixel = 0; pixel < bitmap.length; pixel++) if (data[4 * pixel + offset] > threshold) bitmap[pixel] = 1;
  } else {
    if ((options.channel ?? options.threshold) !== undefined) {
      throw badOption('color', 'left out where there is a channel or a threshold', color);
    }
    const wanted = wordOf('color', color);
    const words = new DataView(data.buffer, data.byteOffset, data.length);
    const shownAlpha = color.length === 3 ? 0xff << 24 : 0;
    for (let pixel = 0; pixel < bitmap.length; pixel++) {
      const word = words.getInt32(4 * pixel, true);
      if ((word >>> 24 === 0 ? word : word | shownAlpha) === wanted) bitmap[pixel] = 1;
    }
  }
  return fromBitmap(bitmap, { width, height });
}

/** A mask as an image, for `new ImageData(data, width)`. A colour of three bytes is opaque. */
export function toRgba(
  runs: Runs,
  color: readonly number[] = [255, 255, 255],
  background: readonly number[] = [0, 0, 0, 0],
): Size & { readonly data: OwnBytes } {
  const { width, height } = runs;
  const word = wordOf('background', background);
  const image = { width, height, data: new Uint8ClampedArray(4 * width * height) };
  if (word !== 0) paintWords({ width, height, counts: Int32Array.of(0, width * height) }, image.data, width, word);
  paintRgba(runs, image, color);
  return image;
}

/** Writes a colour on the foreground, without blending, and touches nothing else. */
export function paintRgba(runs: Runs, image: RgbaImage, color: readonly number[]): void {
  expectImage(image);
  expectSameSize(runs, image);
  paintWords(runs, image.data, image.width, wordOf('color', color));
}

const isByte = (value: number): boolean => Number.isInteger(value) && value >= 0 && value <= 255;

function wordOf(name: string, color: readonly number[]): number {
  if (!(color?.length === 3 || color?.length === 4) || !Array.from(color).every(isByte)) {
    throw badOption(name, '3 or 4 whole numbers from 0 to 255', color);
  }
  const [red, green, blue, alpha = 255] = color;
  return red | (green << 8) | (blue << 16) | (alpha << 24);
}

function expectImage(image: RgbaImage): void {
  expectSize(image);
  const expected = 4 * image.width * image.height;
  const actual = image.data?.byteLength;
  if (actual === expected && image.data.length === expected) return;
  const found = image.data?.BYTES_PER_ELEMENT === 1 ? `has ${actual}` : 'is no Uint8Array or Uint8ClampedArray';
  const message = `An RGBA image ${describeSize(image)} has ${expected} bytes, but this one's data ${found}.`;
  throw maskError('SIZE_MISMATCH', message, { expected, actual });
}
