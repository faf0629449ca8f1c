// The commonest changes of colour need no floats on their way to bytes: a source makes them as it writes.
// Each function gives the address of what its source needs for that, or 0 if these changes are of another kind.
import type { ColorChange } from '@maskline/core';
import { changedColors, mixesChannels } from './colors.js';
import type { Heap } from './heap.js';
import { HSV_GAINS } from './records.js';
import { Rows } from './rows.js';
import { TIE } from './strips.js';

/** The 16-bit kernel has room for gains whose product is under 4. */
const isSmallGain = (gain: number): boolean => gain >= 0 && gain <= 1.99;

/** For a resized picture: see assembly/hsv-bytes.ts. */
export function hsvGainsRecord(heap: Heap, changes: readonly ColorChange[]): number {
  const [change] = changes;
  if (changes.length !== 1 || change.kind !== 'hsv' || change.saturationShift || change.valueShift) return 0;
  const { hueShift, saturationGain, valueGain } = change;
  const fits = Math.abs(hueShift) <= 1 / 6 && isSmallGain(saturationGain) && isSmallGain(valueGain);
  return fits ? heap.takeRecord(HSV_GAINS, {}, { turn: 6 * hueShift, saturationGain, valueGain }) : 0;
}

/** Whether a change does the same to a level, whatever its channel and the other two. */
function dependsOnLevelAlone(change: ColorChange): change is ColorChange & { kind: 'linear' } {
  if (change.kind !== 'linear' || mixesChannels(change.matrix)) return false;
  const { matrix } = change;
  return [1, 2].every((c) => matrix[5 * c] === matrix[0] && matrix[4 * c + 3] === matrix[3]);
}

const LEVELS = Float32Array.from({ length: 256 }, (_, level) => level);

const PLAN_BYTES = 129 * 1024;

/** For a picture that is only shifted, and so has whole levels: see assembly/level-table.ts. */
export function levelTable(heap: Heap, changes: readonly ColorChange[]): number {
  if (changes.length === 0 || !changes.every(dependsOnLevelAlone)) return 0;
  const changed = changedColors(heap, [LEVELS, LEVELS, LEVELS], changes);
  const [table, plan] = [heap.take(256), heap.take(PLAN_BYTES)];
  // The channels are alike, so one plane takes all three.
  const rounded = new Rows(heap, [table, table, table], 0, 1, [1, 1, 1], [TIE, TIE, TIE]);
  heap.kernels.putRows(rounded.address, 0, 0, 256, 1, changed.address);
  const [gain, , , offset] = changes[0].matrix;
  heap.kernels.planLookUp(plan, table, gain, offset);
  return plan;
}
