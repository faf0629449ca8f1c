// Weighted sums of planes. These write exactly `count` values, since a neighbouring layer owns the next one.

export function fillPlane(out: usize, count: usize, value: f32): void {
  const end = out + count * 4;
  const values = f32x4.splat(value);
  for (; out + 64 <= end; out += 64) {
    v128.store(out, values);
    v128.store(out, values, 16);
    v128.store(out, values, 32);
    v128.store(out, values, 48);
  }
  for (; out < end; out += 4) store<f32>(out, value);
}

function addScaled(sum: v128, values: v128, weight: v128): v128 {
  return f32x4.add(sum, f32x4.mul(values, weight));
}

/** out = bias + wa a */
export function sumOne(out: usize, count: usize, bias: f32, a: usize, wa: f32): void {
  const end = out + count * 4;
  const base = f32x4.splat(bias);
  const va = f32x4.splat(wa);
  for (; out + 32 <= end; out += 32, a += 32) {
    v128.store(out, addScaled(base, v128.load(a), va));
    v128.store(out, addScaled(base, v128.load(a, 16), va), 16);
  }
  for (; out < end; out += 4, a += 4) store<f32>(out, bias + load<f32>(a) * wa);
}

/** out = bias + wa a + wb b */
function sumTwo(out: usize, count: usize, bias: f32, a: usize, wa: f32, b: usize, wb: f32): void {
  const end = out + count * 4;
  const base = f32x4.splat(bias);
  const va = f32x4.splat(wa);
  const vb = f32x4.splat(wb);
  for (; out + 64 <= end; out += 64, a += 64, b += 64) {
    v128.store(out, addScaled(addScaled(base, v128.load(a), va), v128.load(b), vb));
    v128.store(out, addScaled(addScaled(base, v128.load(a, 16), va), v128.load(b, 16), vb), 16);
    v128.store(out, addScaled(addScaled(base, v128.load(a, 32), va), v128.load(b, 32), vb), 32);
    v128.store(out, addScaled(addScaled(base, v128.load(a, 48), va), v128.load(b, 48), vb), 48);
  }
  for (; out < end; out += 4, a += 4, b += 4) store<f32>(out, bias + load<f32>(a) * wa + load<f32>(b) * wb);
}

/** out = wa a + wb b + wc c */
export function sumThree(out: usize, count: usize, a: usize, wa: f32, b: usize, wb: f32, c: usize, wc: f32): void {
  const end = out + count * 4;
  const va = f32x4.splat(wa);
  const vb = f32x4.splat(wb);
  const vc = f32x4.splat(wc);
  for (; out + 32 <= end; out += 32, a += 32, b += 32, c += 32) {
    const first = addScaled(f32x4.mul(v128.load(a), va), v128.load(b), vb);
    const second = addScaled(f32x4.mul(v128.load(a, 16), va), v128.load(b, 16), vb);
    v128.store(out, addScaled(first, v128.load(c), vc));
    v128.store(out, addScaled(second, v128.load(c, 16), vc), 16);
  }
  for (; out < end; out += 4, a += 4, b += 4, c += 4) {
    store<f32>(out, load<f32>(a) * wa + load<f32>(b) * wb + load<f32>(c) * wc);
  }
}

/** out += wa a + wb b */
export function addTwo(out: usize, count: usize, a: usize, wa: f32, b: usize, wb: f32): void {
  const end = out + count * 4;
  const va = f32x4.splat(wa);
  const vb = f32x4.splat(wb);
  for (; out + 32 <= end; out += 32, a += 32, b += 32) {
    v128.store(out, addScaled(addScaled(v128.load(out), v128.load(a), va), v128.load(b), vb));
    v128.store(out, addScaled(addScaled(v128.load(out, 16), v128.load(a, 16), va), v128.load(b, 16), vb), 16);
  }
  for (; out < end; out += 4, a += 4, b += 4) store<f32>(out, load<f32>(out) + load<f32>(a) * wa + load<f32>(b) * wb);
}

/** Blends bias + gain x top onto out. */
export function over(out: usize, count: usize, top: usize, gain: f32, bias: f32, opacity: f32): void {
  sumTwo(out, count, bias * opacity, out, 1 - opacity, top, gain * opacity);
}

/** As `over`, but only where the bytes at `mask` are 1. */
export function overMasked(out: usize, count: usize, top: usize, gain: f32, bias: f32, opacity: f32, mask: usize): void {
  const end = out + count * 4;
  const base = f32x4.splat(bias * opacity);
  const keep = f32x4.splat(1 - opacity);
  const weight = f32x4.splat(gain * opacity);
  for (; out + 16 <= end; out += 16, top += 16, mask += 4) {
    const chosen = i32x4.neg(i32x4.extend_low_i16x8_u(v128.load8x8_u(mask)));
    const below = v128.load(out);
    v128.store(out, v128.bitselect(addScaled(addScaled(base, below, keep), v128.load(top), weight), below, chosen));
  }
  for (; out < end; out += 4, top += 4, mask++) {
    if (load<u8>(mask)) over(out, 1, top, gain, bias, opacity);
  }
}
