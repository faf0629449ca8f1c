import type { Segment } from './segments.js';

/** Where each table starts in the file, by the byte that names it. */
export type Tables = Map<number, number>;

const QUANTIZATION_BYTES = 64;
const LONGEST_CODE = 16;
const DC_NAMES = [0, 1, 2, 3];
const AC_NAMES = [0x10, 0x11, 0x12, 0x13];

/** Notes a segment's tables. False if one is malformed, or has 16-bit steps. */
export function readQuantizationTables({ body, end }: Segment, tables: Tables): boolean {
  let at = 0;
  for (; at < body.length; at += 1 + QUANTIZATION_BYTES) {
    if (body[at] > 3) return false;
    tables.set(body[at], end - body.length + at + 1);
  }
  return at === body.length;
}

/** Notes a segment's tables. False if one is malformed. */
export function readHuffmanTables({ body, end }: Segment, tables: Tables): boolean {
  for (let at = 0; at < body.length;) {
    const name = body[at++];
    const counts = body.subarray(at, at + LONGEST_CODE);
    const total = counts.reduce((sum, count) => sum + count, 0);
    const tableEnd = at + LONGEST_CODE + total;
    if (tableEnd > body.length || total > 256 || !leavesACodeFree(counts)) return false;
    const isDc = DC_NAMES.includes(name) && body.subarray(at + LONGEST_CODE, tableEnd).every((size) => size <= 15);
    if (!isDc && !AC_NAMES.includes(name)) return false;
    tables.set(name, end - body.length + at);
    at = tableEnd;
  }
  return true;
}

/** The codes must fit their lengths, and none may be all ones. */
function leavesACodeFree(counts: Uint8Array): boolean {
  return counts.reduce((share, count, index) => share + count / 2 ** (index + 1), 0) < 1;
}
