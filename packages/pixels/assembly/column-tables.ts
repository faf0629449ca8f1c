// Lays out the taps of a row's outputs for the kernels in columns.ts. Tables must be zeroed first.
import { tapsAt } from './taps';

/** The greatest distance between the starts of a group of four outputs. */
export function widestGroup(list: usize, stride: i32, outputs: i32): i32 {
  let widest = 0;
  for (let first = 0; first < outputs; first += 4) {
    const last = min(first + 3, outputs - 1);
    widest = max(widest, abs(tapsAt(list, stride, last).start - tapsAt(list, stride, first).start));
  }
  return widest;
}

/**
 * For each four outputs, in 16-byte fields: the offset of their lowest start; a swizzle that widens each output's
 * first two taps to 16 bits; and for each pair of taps, the four outputs' two weights.
 */
export function nearTable(
  table: usize, list: usize, stride: i32, outputs: i32, firstColumn: i32, pairs: i32, pixelBytes: i32,
): void {
  for (let first = 0; first < outputs; first += 4, table += 32 + 16 * pairs) {
    const lanes = min(outputs - first, 4);
    const base = min(tapsAt(list, stride, first).start, tapsAt(list, stride, first + lanes - 1).start);
    store<i32>(table, (base - firstColumn) * pixelBytes);
    for (let lane = 0; lane < lanes; lane++) {
      const taps = tapsAt(list, stride, first + lane);
      const index = (taps.start - base) * pixelBytes;
      store<u32>(table + 4 * lane, index | ((index + pixelBytes) << 16) | 0x80008000, 16);
      for (let pair = 0; pair < pairs; pair++) {
        store<i32>(table + 16 * pair + 4 * lane, load<i32>(taps.weights() + 4 * pair), 32);
      }
    }
  }
}

/** For each output: its start in a 16-byte field, then its weights in groups of eight. */
export function farTable(table: usize, list: usize, stride: i32, outputs: i32, firstColumn: i32, octets: i32): void {
  for (let output = 0; output < outputs; output++, table += 16 + 16 * octets) {
    const taps = tapsAt(list, stride, output);
    store<i32>(table, taps.start - firstColumn);
    memory.copy(table + 16, taps.weights(), 2 * taps.count);
  }
}
