// Row kernels. They allocate nothing: src/render lays out the memory and drives them.
// A "row" is three planes of f32, one for each channel. Unless a kernel says that it is exact,
// it may read and write up to 64 bytes past the end of its arrays.
export { hsvColor, linearColor } from './color';
export { addTwo, fillPlane, over, overMasked, sumOne, sumThree, sumTwo } from './combine';
export { convertChannel, interleaveBytes, interleaveFloats, packBytes, splitChannels, widenBytes } from './layout';
export { resampleFar, resampleNear } from './resample';
export { planWarp, warp } from './warp';

/** The first address that is free for the driver. */
export function heapBase(): usize {
  return __heap_base;
}
