// Rectangles that need no filter. These write exactly the rectangle.
import { fillPlane } from './combine';
import { splitChannels } from './layout';
import { lookUp } from './level-table';
import { keepBeyond, restoreBeyond, Rows } from './rows';
import { scaled } from './vectors';

/** Puts four pixels in a lane each. Then a mask for each channel, which leaves it where it is. */
const SPREAD = memory.data<i8>([0, 1, 2, -1, 3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11, -1], 16);
const CHANNEL_MASKS = memory.data<i32>([0xff, 0xff00, 0xff0000], 16);

function fillChannel(rows: Rows, left: i32, top: i32, right: i32, bottom: i32, channel: i32, level: f64): void {
  const value = <f32>(level * rows.gain(channel) + rows.bias(channel));
  for (let y = top; y < bottom; y++) {
    const out = rows.at(channel, left, y);
    if (rows.valueBytes == 1) memory.fill(out, <u8>min(max(nearest(value), 0), 255), right - left);
    else fillPlane(out, right - left, value);
  }
}

export function fillRows(
  rows: Rows, left: i32, top: i32, right: i32, bottom: i32, red: f64, green: f64, blue: f64,
): void {
  fillChannel(rows, left, top, right, bottom, 0, red);
  fillChannel(rows, left, top, right, bottom, 1, green);
  fillChannel(rows, left, top, right, bottom, 2, blue);
}

function convertRow(rows: Rows, red: usize, green: usize, blue: usize, count: usize, rgb: usize): void {
  const spread = v128.load(SPREAD);
  const redMask = v128.load32_splat(CHANNEL_MASKS);
  const greenMask = v128.load32_splat(CHANNEL_MASKS, 4);
  const blueMask = v128.load32_splat(CHANNEL_MASKS, 8);
  const redGain = f32x4.splat(rows.gain(0));
  const greenGain = f32x4.splat(rows.gain(1) / 0x100);
  const blueGain = f32x4.splat(rows.gain(2) / 0x10000);
  const redBias = f32x4.splat(rows.bias(0));
  const greenBias = f32x4.splat(rows.bias(1));
  const blueBias = f32x4.splat(rows.bias(2));
  const end = red + count * 4;
  do {
    const first = i8x16.swizzle(v128.load(rgb), spread);
    v128.store(red, scaled(v128.and(first, redMask), redGain, redBias));
    v128.store(green, scaled(v128.and(first, greenMask), greenGain, greenBias));
    v128.store(blue, scaled(v128.and(first, blueMask), blueGain, blueBias));
    const second = i8x16.swizzle(v128.load(rgb, 12), spread);
    v128.store(red, scaled(v128.and(second, redMask), redGain, redBias), 16);
    v128.store(green, scaled(v128.and(second, greenMask), greenGain, greenBias), 16);
    v128.store(blue, scaled(v128.and(second, blueMask), blueGain, blueBias), 16);
    red += 32;
    green += 32;
    blue += 32;
    rgb += 24;
  } while (red < end);
}

/** From RGB rows that are `step` bytes apart. `table` is 0 or, for rows of bytes, what `planLookUp` made. */
export function copyRows(
  rows: Rows, left: i32, top: i32, right: i32, bottom: i32, rgb: usize, step: usize, table: usize,
): void {
  for (let y = top; y < bottom; y++, rgb += step) {
    const red = rows.at(0, left, y);
    const green = rows.at(1, left, y);
    const blue = rows.at(2, left, y);
    keepBeyond(rows, right, y);
    if (rows.valueBytes == 1) splitChannels(red, green, blue, right - left, rgb);
    else convertRow(rows, red, green, blue, right - left, rgb);
    if (table) {
      lookUp(red, right - left, red, table);
      lookUp(green, right - left, green, table);
      lookUp(blue, right - left, blue, table);
    }
    restoreBeyond(rows, right, y);
  }
}
