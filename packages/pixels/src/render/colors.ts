import type { Color, ColorChange } from '@maskline/core';
import type { Heap } from './heap.js';
import { ScratchRows } from './rows.js';

/** Changes the first pixels of scratch rows. */
export type Recolor = (scratch: ScratchRows, pixels: number) => void;

/** An f32 for each sixteenth of a level. */
const CURVE_BYTES = 4 * 16 * 256;

const CHANNELS = [0, 1, 2];

type ChangeOf<Kind> = Extract<ColorChange, { kind: Kind }>;

/** The passes that make a change. */
export function recolor(heap: Heap, change: ColorChange): Recolor[] {
  if (change.kind === 'hsv') return hsvPasses(heap, change);
  const { matrix, gamma = 1 } = change;
  if (gamma === 1) return [linearPass(heap, matrix)];
  const isIdentity = matrix.every((weight, i) => weight === Number(i % 5 === 0));
  return [...(isIdentity ? [] : [linearPass(heap, matrix)]), gammaPass(heap, gamma)];
}

function hsvPasses(heap: Heap, change: ChangeOf<'hsv'>): Recolor[] {
  const { hueShift, saturationGain, valueGain, saturationShift = 0, valueShift = 0 } = change;
  const shifts = saturationShift !== 0 || valueShift !== 0;
  const scales = !shifts || saturationGain !== 1 || valueGain !== 1;
  // A third of a turn only passes the channels round, which leaves at most a sixth for the kernels.
  const thirds = Math.round(3 * hueShift);
  const sixths = 6 * hueShift - 2 * thirds;
  const passedRound = CHANNELS.flatMap((to) => [...CHANNELS.map((from) => Number((to - from - thirds) % 3 === 0)), 0]);
  const { scaleHsv, shiftHsv } = heap.kernels;
  const passes = thirds % 3 === 0 ? [] : [linearPass(heap, passedRound)];
  if (scales) passes.push(hsvPass(scaleHsv, sixths, Math.max(saturationGain, 0), Math.max(valueGain, 0)));
  if (shifts) passes.push(hsvPass(shiftHsv, scales ? 0 : sixths, saturationShift, valueShift));
  return passes;
}

function hsvPass(kernel: Heap['kernels']['scaleHsv'], sixths: number, saturation: number, value: number): Recolor {
  // With green and blue swapped, hue runs the other way.
  const [next, last] = sixths < 0 ? [2, 1] : [1, 2];
  return ({ planes }, pixels) =>
    kernel(planes[0], planes[next], planes[last], pixels, Math.abs(sixths), saturation, value);
}

export const mixesChannels = (matrix: readonly number[]): boolean =>
  matrix.some((weight, i) => weight !== 0 && i % 5 !== 0 && i % 4 !== 3);

function linearPass(heap: Heap, matrix: readonly number[]): Recolor {
  const { kernels } = heap;
  if (!mixesChannels(matrix)) {
    return ({ planes }, pixels) => {
      for (let c = 0; c < 3; c++) kernels.scaleLevels(planes[c], pixels, matrix[5 * c], matrix[4 * c + 3]);
    };
  }
  const weights = heap.take(12 * 4);
  heap.float32.set(matrix, weights >> 2);
  return ({ planes, stride }, pixels) => kernels.linearColor(planes[0], stride, pixels, weights);
}

function gammaPass(heap: Heap, gamma: number): Recolor {
  const { kernels } = heap;
  const curve = heap.take(CURVE_BYTES);
  kernels.gammaCurve(curve, gamma);
  return ({ planes }, pixels) => {
    for (let c = 0; c < 3; c++) kernels.followCurve(planes[c], pixels, curve);
  };
}

/** Changes a few colours once, by the same kernels as a picture's. Each list is one channel of them. */
export function changedColors(
  heap: Heap,
  channels: readonly ArrayLike<number>[],
  changes: readonly ColorChange[],
): ScratchRows {
  const scratch = new ScratchRows(heap, channels[0].length);
  const passes = changes.flatMap((change) => recolor(heap, change));
  scratch.planes.forEach((plane, c) => heap.float32.set(channels[c], plane >> 2));
  for (const pass of passes) pass(scratch, channels[0].length);
  return scratch;
}

export function changedColor(heap: Heap, color: Color, changes: readonly ColorChange[]): readonly number[] {
  if (changes.length === 0) return color;
  const { planes } = changedColors(
    heap,
    color.map((level) => [level]),
    changes,
  );
  return planes.map((plane) => heap.float32[plane >> 2]);
}
