// One axis of a resampling: for each output, a run of source pixels and their weights.

export const UNIT_BITS = 14;

/** A tap this close to the filter's end has no weight. Leaving it out makes a plain copy one tap. */
const EDGE = 1e-9;

/** One output's taps. Their 16-bit weights follow, and then zeros. */
@unmanaged
export class Taps {
  start: i32;
  count: i32;

  weights(): usize {
    return changetype<usize>(this) + offsetof<Taps>();
  }
}

export function tapsAt(list: usize, stride: i32, output: i32): Taps {
  return changetype<Taps>(list + output * stride);
}

function triangle(pixel: i32, centre: f64, radius: f64): f64 {
  const height = radius - abs(<f64>pixel - centre);
  // Not `max`, whose care for NaN and signed zeros takes several branches.
  return height > EDGE ? height : EDGE;
}

/**
 * Fills a zeroed list for the outputs from `first` up to `end`, where output = scale x source + shift, and returns the
 * largest count. The triangle is cut to the pixels from `low` up to `high` and renormalised, as in Pillow.
 */
export function triangleTaps(
  list: usize, stride: i32, first: i32, end: i32, scale: f64, shift: f64, radius: f64, low: i32, high: i32,
): i32 {
  let most = 1;
  for (let output = first; output < end; output++) {
    // In pixel indices: a centre of 2 is the middle of pixel 2.
    const centre = (<f64>output + 0.5 - shift) / scale - 0.5;
    const start = min(max(<i32>ceil(centre - radius + EDGE), low), high - 1);
    const count = max(min(<i32>floor(centre + radius - EDGE), high - 1), start) + 1 - start;
    const taps = tapsAt(list, stride, output - first);
    taps.start = start;
    taps.count = count;
    most = max(most, count);

    let total: f64 = 0;
    for (let tap = 0; tap < count; tap++) total += triangle(start + tap, centre, radius);
    // The running sum is rounded, so that the weights total exactly one unit and a flat colour stays as it is.
    const gain = <f64>(1 << UNIT_BITS) / total;
    let sum: f64 = 0;
    for (let tap = 0, written = 0; tap < count; tap++) {
      sum += triangle(start + tap, centre, radius);
      const reached = <i32>(sum * gain + 0.5);
      store<i16>(taps.weights() + 2 * tap, reached - written);
      written = reached;
    }
  }
  return most;
}
