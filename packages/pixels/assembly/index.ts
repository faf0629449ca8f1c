// Row kernels. They allocate nothing: src/render lays out the memory and drives them.
// A "row" is three planes, one for each channel, of f32 unless it says otherwise. Unless a kernel says that it is
// exact, it may read and write up to 64 bytes past the end of its arrays.
export { linearColor, scaleLevels } from './color';
export { farTable, nearTable, widestGroup } from './column-tables';
export { addTwo, sumOne, sumThree } from './combine';
export { copyRows, fillRows } from './copy-rows';
export { blendCurves, countLevels } from './equalize';
export { addToColumns, boxRow, extendRow, nineRow, sparseRow } from './filters';
export { followCurve, gammaCurve } from './gamma';
export { scaleHsv, shiftHsv } from './hsv';
export { fromLab, toLab } from './lab';
export { interleaveBytes, interleaveFloats, packBytes, widenBytes } from './layout';
export { lookUpRows, planLookUp } from './level-table';
export { medianOfNine, medianRow } from './median';
export { clearBeyond, overlayRows, putRows } from './paint-rows';
export { resizeRows } from './resize';
export { triangleTaps } from './taps';
export { planWarp, warp } from './warp';

/** The first address that is free for the driver. */
export function heapBase(): usize {
  return __heap_base;
}
