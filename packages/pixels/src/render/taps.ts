/** One axis of a resampling: output = scale x source + shift, in continuous coordinates. */
export interface Axis {
  readonly scale: number;
  readonly shift: number;
  /** The outputs wanted, from `first` up to `end`. */
  readonly first: number;
  readonly end: number;
  /** The source pixels that may be read, from `low` up to `high`. */
  readonly low: number;
  readonly high: number;
  readonly antialias: boolean;
}

/** For each output, a run of source pixels and their weights, which sum to 1. */
export interface Taps {
  readonly starts: Int32Array;
  readonly counts: Int32Array;
  /** Output i has its weights from i x stride on. */
  readonly weights: Float64Array;
  readonly stride: number;
  /** The largest count. */
  readonly most: number;
}

/** A tap this close to the filter's end has no weight. Leaving it out makes a plain copy one tap. */
const EDGE = 1e-9;

/** A triangle filter, widened when shrinking if antialiased, and cut and renormalised at the edges, as in Pillow. */
export function triangleTaps({ scale, shift, first, end, low, high, antialias }: Axis): Taps {
  const radius = antialias ? Math.max(1 / Math.abs(scale), 1) : 1;
  const stride = Math.min(Math.ceil(2 * radius) + 1, high - low);
  const outputs = end - first;
  const starts = new Int32Array(outputs);
  const counts = new Int32Array(outputs);
  const weights = new Float64Array(outputs * stride);
  let most = 1;
  for (let i = 0; i < outputs; i++) {
    // In pixel indices: a centre of 2 is the middle of pixel 2.
    const centre = (first + i + 0.5 - shift) / scale - 0.5;
    const start = Math.min(Math.max(Math.ceil(centre - radius + EDGE), low), high - 1);
    const count = Math.max(Math.min(Math.floor(centre + radius - EDGE) + 1, high) - start, 1);
    const at = i * stride;
    let total = 0;
    for (let tap = 0; tap < count; tap++) {
      total += weights[at + tap] = Math.max(radius - Math.abs(start + tap - centre), EDGE);
    }
    for (let tap = 0; tap < count; tap++) weights[at + tap] /= total;
    starts[i] = start;
    counts[i] = count;
    if (count > most) most = count;
  }
  return { starts, counts, weights, stride, most };
}
