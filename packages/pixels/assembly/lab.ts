// Between sRGB and CIE Lab under D65, in place and exact, in bytes as OpenCV has them: L x 2.55, a + 128 and b + 128.

/** OpenCV's steps of linear light on the way to Lab. Equalising magnifies any other rounding. */
const STEPS = 2040;

/** On the way back, cube roots and linear light are in fixed point, with this for 1. */
const ONE = 16384;

/** Where Lab's cube root gives way to a line, and that line's slope. */
const KNEE: f64 = 6.0 / 29;
const SLOPE: f64 = 3 * KNEE * KNEE;

const LINEAR_OF_LEVEL = memory.data(4 * 256, 4);
/** With 15 bits of fraction. */
const ROOT_OF_LINEAR = memory.data(4 * (STEPS + 1), 4);
/** Roots lie between -1 and 2, so these two count them from -1. */
const ROOT_OF_LIGHTNESS = memory.data(4 * 256, 4);
const LINEAR_OF_ROOT = memory.data(4 * 3 * ONE, 4);
const LEVEL_OF_LINEAR = memory.data(ONE + 1);

function at(table: usize, index: i32): i32 {
  return load<i32>(table + 4 * index);
}

function put(table: usize, index: i32, value: f64): void {
  store<i32>(table + 4 * index, <i32>nearest(value));
}

function fillTables(): void {
  for (let i = 0; i < 256; i++) {
    const level = <f64>i / 255;
    put(LINEAR_OF_LEVEL, i, (level <= 0.04045 ? level / 12.92 : Math.pow((level + 0.055) / 1.055, 2.4)) * STEPS);
    put(ROOT_OF_LIGHTNESS, i, ((level * 100 + 16) / 116 + 1) * ONE);
  }
  for (let i = 0; i <= STEPS; i++) {
    const light = <f64>i / STEPS;
    put(ROOT_OF_LINEAR, i, (light > KNEE * KNEE * KNEE ? Math.cbrt(light) : light / SLOPE + 4.0 / 29) * 32768);
  }
  for (let i = 0; i < 3 * ONE; i++) {
    const root = <f64>i / ONE - 1;
    put(LINEAR_OF_ROOT, i, (root > KNEE ? root * root * root : SLOPE * (root - 4.0 / 29)) * ONE);
  }
  for (let i = 0; i <= ONE; i++) {
    const light = <f64>i / ONE;
    const level = light <= 0.0031308 ? 12.92 * light : 1.055 * Math.pow(light, 1.0 / 2.4) - 0.055;
    store<u8>(LEVEL_OF_LINEAR + i, <i32>nearest(level * 255));
  }
}

/** Call it before `fromLab`: the first call fills the tables of both. */
export function toLab(pixels: usize, count: usize): void {
  if (at(LINEAR_OF_LEVEL, 255) == 0) fillTables();
  for (const end = pixels + count * 3; pixels < end; pixels += 3) {
    const red = at(LINEAR_OF_LEVEL, load<u8>(pixels));
    const green = at(LINEAR_OF_LEVEL, load<u8>(pixels, 1));
    const blue = at(LINEAR_OF_LEVEL, load<u8>(pixels, 2));
    // X, Y and Z as shares of white's, with weights in 4096ths.
    const x = at(ROOT_OF_LINEAR, (1777 * red + 1541 * green + 778 * blue + 2048) >> 12);
    const y = at(ROOT_OF_LINEAR, (871 * red + 2929 * green + 296 * blue + 2048) >> 12);
    const z = at(ROOT_OF_LINEAR, (73 * red + 448 * green + 3575 * blue + 2048) >> 12);
    // L is 116 y - 16, and OpenCV takes 116 x 2.55 as 296. The offsets hold a half, so that the shifts round.
    store<u8>(pixels, (296 * y - 1320550) >> 15);
    store<u8>(pixels, (500 * (x - y) + (257 << 14)) >> 15, 1);
    store<u8>(pixels, (200 * (y - z) + (257 << 14)) >> 15, 2);
  }
}

function levelOf(weighted: i32): u8 {
  return load<u8>(LEVEL_OF_LINEAR + min(max(weighted >> 12, 0), ONE));
}

export function fromLab(pixels: usize, count: usize): void {
  for (const end = pixels + count * 3; pixels < end; pixels += 3) {
    // The factors are ONE / 500, ONE / 200 and the weights of white's shares, all in 4096ths.
    const root = at(ROOT_OF_LIGHTNESS, load<u8>(pixels));
    const x = at(LINEAR_OF_ROOT, root + (((<i32>load<u8>(pixels, 1) - 128) * 134218 + 2048) >> 12));
    const y = at(LINEAR_OF_ROOT, root);
    const z = at(LINEAR_OF_ROOT, root - (((<i32>load<u8>(pixels, 2) - 128) * 335544 + 2048) >> 12));
    store<u8>(pixels, inline.always(levelOf(12615 * x - 6296 * y - 2223 * z)));
    store<u8>(pixels, inline.always(levelOf(7684 * y - 3773 * x + 185 * z)), 1);
    store<u8>(pixels, inline.always(levelOf(217 * x - 836 * y + 4715 * z)), 2);
  }
}
