import { reserve } from './arena';
import { greyToRgb, yccToRgb } from './color';
import { Component, componentAt } from './component';
import { upsampleAcross, upsampleDown } from './upsample';

let width = 0;
let height = 0;
let isGrey = false;
let isHalfWidth = false;
let isHalfHeight = false;
let sums: usize = 0;
let fullCb: usize = 0;
let fullCr: usize = 0;

/** Call once the components are set up. The size is the output's. */
export function startOutput(outputWidth: i32, outputHeight: i32, components: i32): void {
  width = outputWidth;
  height = outputHeight;
  isGrey = components == 1;
  const luma = componentAt(0);
  const chromaSize = componentAt(1).blockSize;
  isHalfWidth = luma.blocksAcross * luma.blockSize > chromaSize;
  isHalfHeight = luma.blocksDown * luma.blockSize > chromaSize;
  sums = reserve(width);
  fullCb = reserve(width);
  fullCr = reserve(width);
}

/** Converts the lines from `top` up to `bottom` to RGB. The planes must hold them and one more on each side. */
export function writeLines(top: i32, bottom: i32, out: usize): void {
  for (let y = top; y < bottom; y++, out += width * 3) {
    const luma = componentAt(0).line(y);
    if (isGrey) greyToRgb(luma, width, out);
    else yccToRgb(luma, fullLine(componentAt(1), y, fullCb), fullLine(componentAt(2), y, fullCr), width, out);
  }
}

/** The address of a chroma line at full size: in its plane, or else made in `room`. */
function fullLine(chroma: Component, y: i32, room: usize): usize {
  const halfWidth = (width + 1) >> 1;
  if (isHalfHeight) {
    const isLower = y & 1;
    const near = chroma.line(y >> 1);
    const far = chroma.line(isLower ? min((y >> 1) + 1, (height - 1) >> 1) : max((y >> 1) - 1, 0));
    if (isHalfWidth) upsampleAcross(near, far, halfWidth, 8, 7, sums, room);
    else upsampleDown(near, far, width, isLower ? 2 : 1, room);
    return room;
  }
  if (!isHalfWidth) return chroma.line(y);
  upsampleAcross(chroma.line(y), chroma.line(y), halfWidth, 4, 8, sums, room);
  return room;
}
