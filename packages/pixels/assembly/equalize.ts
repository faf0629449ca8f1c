// Histogram equalisation of the first of three interleaved channels. These are exact.

/** Counts, in 256 bins of i32, the pixels of a row whose i32 byte offsets are listed. */
export function countLevels(bins: usize, row: usize, offsets: usize, count: usize): void {
  for (const end = offsets + count * 4; offsets < end; offsets += 4) {
    const bin = bins + 4 * <usize>load<u8>(row + load<usize>(offsets));
    store<i32>(bin, load<i32>(bin) + 1);
  }
}

function blend(from: i32, to: i32, share: i32): i32 {
  return (from << 11) + share * (to - from);
}

/**
 * Sends each level through four curves of 256 bytes, and blends the results. Shares have 11 bits of fraction.
 * `across` holds three i32 for each pixel: the offsets of its left and its right curve, and the right one's share.
 */
export function blendCurves(row: usize, count: usize, across: usize, above: usize, below: usize, share: i32): void {
  for (const end = row + count * 3; row < end; row += 3, across += 12) {
    const level = <usize>load<u8>(row);
    const left = load<usize>(across) + level;
    const right = load<usize>(across, 4) + level;
    const rightShare = load<i32>(across, 8);
    const upper = inline.always(blend(load<u8>(above + left), load<u8>(above + right), rightShare));
    const lower = inline.always(blend(load<u8>(below + left), load<u8>(below + right), rightShare));
    store<u8>(row, (inline.always(blend(upper, lower, share)) + (1 << 21)) >> 22);
  }
}
