// Bytes to f32 planes. The tables are described in src/render/column-filter.ts.

function tapPair(from: usize, pattern: v128, weights: v128): v128 {
  return i32x4.dot_i16x8_s(i8x16.swizzle(v128.load(from), pattern), weights);
}

/** Four outputs at a time, for outputs whose taps start within 15 bytes of each other. */
export function resampleNear(
  out: usize, outStride: usize, count: usize, planes: usize, stride: usize, table: usize, pairs: usize,
): void {
  const end = out + count * 4;
  if (pairs == 1) {
    for (; out < end; out += 16, table += 48) {
      const from = planes + load<u32>(table);
      const pattern = v128.load(table, 16);
      const weights = v128.load(table, 32);
      v128.store(out, f32x4.convert_i32x4_s(tapPair(from, pattern, weights)));
      v128.store(out + outStride, f32x4.convert_i32x4_s(tapPair(from + stride, pattern, weights)));
      v128.store(out + 2 * outStride, f32x4.convert_i32x4_s(tapPair(from + 2 * stride, pattern, weights)));
    }
    return;
  }
  for (; out < end; out += 16) {
    let from = planes + load<u32>(table);
    const pattern = v128.load(table, 16);
    const first = v128.load(table, 32);
    const second = v128.load(table, 48);
    let red = i32x4.add(tapPair(from, pattern, first), tapPair(from + 2, pattern, second));
    let green = i32x4.add(tapPair(from + stride, pattern, first), tapPair(from + stride + 2, pattern, second));
    let blue = i32x4.add(tapPair(from + 2 * stride, pattern, first), tapPair(from + 2 * stride + 2, pattern, second));
    const next = table + 32 + 16 * pairs;
    for (table += 64, from += 4; table < next; table += 16, from += 2) {
      const weights = v128.load(table);
      red = i32x4.add(red, tapPair(from, pattern, weights));
      green = i32x4.add(green, tapPair(from + stride, pattern, weights));
      blue = i32x4.add(blue, tapPair(from + 2 * stride, pattern, weights));
    }
    v128.store(out, f32x4.convert_i32x4_s(red));
    v128.store(out + outStride, f32x4.convert_i32x4_s(green));
    v128.store(out + 2 * outStride, f32x4.convert_i32x4_s(blue));
  }
}

function sumOfLanes(values: v128): f32 {
  const halves = i32x4.add(values, v128.shuffle<i32>(values, values, 2, 3, 0, 1));
  return <f32>(i32x4.extract_lane(halves, 0) + i32x4.extract_lane(halves, 1));
}

/** One output at a time, eight taps at a time, for strong shrinking. */
export function resampleFar(
  out: usize, outStride: usize, count: usize, planes: usize, stride: usize, table: usize, octets: usize,
): void {
  for (const end = out + count * 4; out < end; out += 4) {
    let from = planes + load<u32>(table);
    let red = i32x4.splat(0);
    let green = red;
    let blue = red;
    table += 16;
    for (const next = table + 16 * octets; table < next; table += 16, from += 8) {
      const weights = v128.load(table);
      red = i32x4.add(red, i32x4.dot_i16x8_s(v128.load8x8_u(from), weights));
      green = i32x4.add(green, i32x4.dot_i16x8_s(v128.load8x8_u(from + stride), weights));
      blue = i32x4.add(blue, i32x4.dot_i16x8_s(v128.load8x8_u(from + 2 * stride), weights));
    }
    store<f32>(out, sumOfLanes(red));
    store<f32>(out + outStride, sumOfLanes(green));
    store<f32>(out + 2 * outStride, sumOfLanes(blue));
  }
}
