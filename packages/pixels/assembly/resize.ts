// A separable resize: each source row is filtered across once and kept in a ring, then rows are blended.
import { fourToBytes, fourToFloats, sumRows, twoToBytes, twoToFloats } from './blend-rows';
import { filterFar, filterFourTaps, filterNear, filterTwoTaps } from './columns';
import { HsvGains, twoToHsvBytes } from './hsv-bytes';
import { splitChannels } from './layout';
import { keepBeyond, restoreBeyond, Rows } from './rows';
import { Taps, tapsAt, UNIT_BITS } from './taps';

/** src/render/records.ts names these fields, in this order. */
@unmanaged
export class Resize {
  /** Source rows that are at hand, from the first column that is read. */
  block: usize;
  blockTop: i32;
  blockBottom: i32;
  blockStep: i32;

  columns: i32;
  /** Room for a source row as planes, or 0 if the filter reads RGB. */
  planes: usize;
  planeStride: usize;
  table: usize;
  /** Pairs of taps in a near table, or 0 for a far one. */
  pairs: i32;
  octets: i32;
  outputs: i32;
  outStride: i32;

  /** The output pixel that the first taps of each axis make. */
  left: i32;
  top: i32;
  rowTaps: usize;
  rowTapsStride: i32;
  /** Source row r is kept at r modulo `ringSize`, and `ringRows` says which row each place has. */
  ring: usize;
  ringSize: i32;
  ringRows: usize;
  /** Room for the addresses of one output's rows and one more, and for the three planes of their sum. */
  addresses: usize;
  sum: usize;

  /** The source row that `resizeRows` stopped for. */
  wanted: i32;
}

function filterRow(job: Resize, row: i32, out: usize): void {
  const rgb = job.block + (row - job.blockTop) * job.blockStep;
  const pairs = job.pairs;
  const planes = job.planes;
  if (!planes) {
    if (pairs == 1) filterTwoTaps(out, job.outStride, job.outputs, rgb, 1, job.table);
    else filterFourTaps(out, job.outStride, job.outputs, rgb, job.table);
    return;
  }
  const stride = job.planeStride;
  splitChannels(planes, planes + stride, planes + 2 * stride, job.columns, rgb);
  if (pairs == 1) filterTwoTaps(out, job.outStride, job.outputs, planes, stride, job.table);
  else if (pairs > 0) filterNear(out, job.outStride, job.outputs, planes, stride, job.table, pairs);
  else filterFar(out, job.outStride, job.outputs, planes, stride, job.table, job.octets);
}

/** Lists the addresses of filtered rows. False if one of them is neither in the ring nor in the block. */
function gather(job: Resize, start: i32, count: i32): bool {
  let place = start % job.ringSize;
  let complete = true;
  for (let tap = 0; tap < count; tap++) {
    const row = start + tap;
    const address = job.ring + place * 3 * job.outStride;
    store<usize>(job.addresses + 4 * tap, address);
    if (load<i32>(job.ringRows + 4 * place) != row) {
      if (row >= job.blockTop && row < job.blockBottom) {
        filterRow(job, row, address);
        store<i32>(job.ringRows + 4 * place, row);
      } else if (complete) {
        job.wanted = row;
        complete = false;
      }
    }
    if (++place == job.ringSize) place = 0;
  }
  return complete;
}

function blend(job: Resize, taps: Taps, offset: usize, rows: Rows, channel: i32, out: usize, count: usize): void {
  const gain = rows.gain(channel);
  const bias = rows.bias(channel);
  if (taps.count == 3 || taps.count == 4) {
    if (rows.valueBytes == 1) fourToBytes(out, count, job.addresses, offset, taps.weights());
    else fourToFloats(out, count, job.addresses, offset, taps.weights(), gain, bias);
    return;
  }
  // With one tap, the second address is a stale one, and its weight is 0.
  let a = load<usize>(job.addresses) + offset;
  const b = load<usize>(job.addresses, 4) + offset;
  let weights = load<i32>(taps.weights());
  if (taps.count > 4) {
    sumRows((a = job.sum), count, job.addresses, offset, taps.weights(), taps.count);
    weights = 1 << UNIT_BITS;
  }
  if (rows.valueBytes == 1) twoToBytes(out, count, a, b, weights);
  else twoToFloats(out, count, a, b, weights, gain, bias);
}

function blendWithHsv(job: Resize, taps: Taps, rows: Rows, left: i32, y: i32, count: usize, hsv: HsvGains): void {
  const offset = 2 * (left - job.left);
  const stride = job.outStride;
  let a = load<usize>(job.addresses) + offset;
  const b = load<usize>(job.addresses, 4) + offset;
  let weights = load<i32>(taps.weights());
  if (taps.count > 2) {
    a = job.sum;
    weights = 1 << UNIT_BITS;
    for (let plane = 0; plane < 3 * stride; plane += stride) {
      sumRows(a + plane, count, job.addresses, offset + plane, taps.weights(), taps.count);
    }
  }
  twoToHsvBytes(rows.at(0, left, y), rows.at(1, left, y), rows.at(2, left, y), count, a, b, stride, weights, hsv);
}

/**
 * Writes exactly a rectangle. Returns `bottom`, or the row at which it had to stop for a source row.
 * `hsv` is 0 or, for rows of bytes, the address of `HsvGains` to apply.
 */
export function resizeRows(job: Resize, rows: Rows, left: i32, top: i32, right: i32, bottom: i32, hsv: usize): i32 {
  for (let y = top; y < bottom; y++) {
    const taps = tapsAt(job.rowTaps, job.rowTapsStride, y - job.top);
    if (!gather(job, taps.start, taps.count)) return y;
    keepBeyond(rows, right, y);
    if (hsv) {
      blendWithHsv(job, taps, rows, left, y, right - left, changetype<HsvGains>(hsv));
    } else {
      for (let channel = 0; channel < 3; channel++) {
        const offset = channel * job.outStride + 2 * (left - job.left);
        blend(job, taps, offset, rows, channel, rows.at(channel, left, y), right - left);
      }
    }
    restoreBeyond(rows, right, y);
  }
  return bottom;
}
