import { MasklineError } from '@maskline/core';
import type { Runs } from '@maskline/masks';
import type { PngValues } from '@maskline/pixels';

/** Bytes that are compared at once, as two 32-bit words. */
const BLOCK = 8;

/** A colour as one number, in the way of COCO's panoptic ids. */
export const packColor = (red: number, green: number, blue: number): number => red | (green << 8) | (blue << 16);
export const unpackColor = (color: number): number[] => [color & 255, (color >> 8) & 255, color >> 16];

/** The mask of each value in a map, all in one pass. With several channels, the value is the packed colour. */
export function segmentsOf(map: PngValues): Map<number, Runs> {
  const { width, height, channels, data } = map;
  if (channels > 1 && data instanceof Uint16Array) {
    const reason = `the map has ${channels} channels of 16 bits; save it with one channel, or with 8 bits`;
    throw new MasklineError('BAD_MAP', reason);
  }
  const { rows, ends } = changesByColumn(map);
  // For each value, the places where it starts and stops, column by column.
  const edges = new Map<number, number[]>();
  let [current, open]: [number, number[]] = [valueAt(map, 0), [0]];
  edges.set(current, open);
  for (let x = 0, change = 0; x < width; x++) {
    for (; change < ends[x]; change++) {
      const y = rows[change];
      const value = valueAt(map, y * width + x);
      if (value === current) continue;
      open.push(x * height + y);
      const known = edges.get(value);
      if (known) open = known;
      else edges.set(value, (open = []));
      open.push(x * height + y);
      current = value;
    }
  }
  const segments = new Map<number, Runs>();
  for (const [value, places] of edges) {
    const color = value & 0xffffff;
    if (segments.has(color)) {
      const reason =
        'parts of the map differ in their transparency alone; save the labels as its colours or grey levels';
      throw new MasklineError('BAD_MAP', reason);
    }
    segments.set(color, { width, height, counts: countsBetween(places, width * height) });
  }
  return segments;
}

/** Alpha is in the highest byte. */
function valueAt({ data, channels }: PngValues, pixel: number): number {
  if (channels === 1) return data[pixel];
  const at = pixel * channels;
  if (channels === 2) return packColor(data[at], data[at], data[at]) | (data[at + 1] << 24);
  return packColor(data[at], data[at + 1], data[at + 2]) | (channels === 4 ? data[at + 3] << 24 : 0);
}

function countsBetween(places: readonly number[], total: number): Int32Array {
  const counts = new Int32Array(places.length + 1);
  let previous = 0;
  for (let i = 0; i < places.length; i++) {
    counts[i] = places[i] - previous;
    previous = places[i];
  }
  counts[places.length] = total - previous;
  return counts;
}

/** The rows in which each column starts or changes its value, and for each column where its rows end in that list. */
function changesByColumn({ width, height, data }: PngValues): { rows: Int32Array; ends: Int32Array } {
  const pixels = changedPixels(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), width, height);
  // A counting sort, after which each column's start has moved to its end.
  const ends = new Int32Array(width + 1);
  for (let i = 0; i < pixels.length; i++) ends[(pixels[i] % width) + 1]++;
  for (let x = 1; x < width; x++) ends[x] += ends[x - 1];
  const rows = new Int32Array(pixels.length);
  for (let i = 0; i < pixels.length; i++) rows[ends[pixels[i] % width]++] = (pixels[i] / width) | 0;
  return { rows, ends };
}

/** The first row, and the pixels unlike the one above. That reads memory in order, and most blocks are equal. */
function changedPixels(bytes: Uint8Array, width: number, height: number): Int32Array {
  const { length } = bytes;
  const [rowBytes, pixelBytes] = [(length / height) | 0, (length / height / width) | 0];
  const words = new DataView(bytes.buffer, bytes.byteOffset, length);
  let pixels = new Int32Array(8 * width + BLOCK);
  let count = 0;
  for (; count < width; count++) pixels[count] = count;
  for (let at = rowBytes; at < length;) {
    at = skipEqual(words, at, length, rowBytes);
    if (count + BLOCK > pixels.length) {
      const larger = new Int32Array(4 * pixels.length);
      larger.set(pixels);
      pixels = larger;
    }
    for (const stop = Math.min(at + BLOCK, length); at < stop; at++) {
      if (bytes[at] === bytes[at - rowBytes]) continue;
      const pixel = (at / pixelBytes) | 0;
      if (pixel !== pixels[count - 1]) pixels[count++] = pixel;
    }
  }
  return pixels.subarray(0, count);
}

function skipEqual(words: DataView, at: number, end: number, rowBytes: number): number {
  for (; at + BLOCK <= end; at += BLOCK) {
    const first = words.getInt32(at, true) ^ words.getInt32(at - rowBytes, true);
    if ((first | (words.getInt32(at + 4, true) ^ words.getInt32(at + 4 - rowBytes, true))) !== 0) break;
  }
  return at;
}
