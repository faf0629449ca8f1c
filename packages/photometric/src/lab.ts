// Between sRGB and CIE Lab under D65, in place, in bytes as OpenCV has them: L x 2.55, a + 128 and b + 128.

/** OpenCV's steps of linear light on the way to Lab. Equalising magnifies any other rounding. */
const STEPS_IN = 2040;

const STEPS_OUT = 4096;

/** Where Lab's cube root gives way to a line. */
const KNEE = 6 / 29;

const toLinear = (level: number): number => (level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4);
const toLevel = (light: number): number => (light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055);
const toRoot = (light: number): number => (light > KNEE ** 3 ? Math.cbrt(light) : light / (3 * KNEE ** 2) + 4 / 29);
const fromRoot = (root: number): number => (root > KNEE ? root * root * root : 3 * KNEE * KNEE * (root - 4 / 29));

const LINEAR = Int32Array.from({ length: 256 }, (_, level) => Math.round(STEPS_IN * toLinear(level / 255)));
/** With 15 bits of fraction. */
const ROOTS = Int32Array.from({ length: STEPS_IN + 1 }, (_, step) => Math.round(2 ** 15 * toRoot(step / STEPS_IN)));
const LEVELS = Uint8Array.from({ length: STEPS_OUT + 1 }, (_, step) => Math.round(255 * toLevel(step / STEPS_OUT)));

/** L is 116 y - 16, and OpenCV takes 116 x 2.55 as 296. The halves make a shift round. */
const LIGHTNESS_OFFSET = Math.round((16 * 2.55 - 0.5) * 2 ** 15);
const CHROMA_OFFSET = Math.round(128.5 * 2 ** 15);

export function toLab(data: Uint8Array): void {
  for (let at = 0; at < data.length; at += 3) {
    const red = LINEAR[data[at]];
    const green = LINEAR[data[at + 1]];
    const blue = LINEAR[data[at + 2]];
    // X, Y and Z as shares of white's, with weights in 4096ths.
    const x = ROOTS[(1777 * red + 1541 * green + 778 * blue + 2048) >> 12];
    const y = ROOTS[(871 * red + 2929 * green + 296 * blue + 2048) >> 12];
    const z = ROOTS[(73 * red + 448 * green + 3575 * blue + 2048) >> 12];
    data[at] = (296 * y - LIGHTNESS_OFFSET) >> 15;
    data[at + 1] = (500 * (x - y) + CHROMA_OFFSET) >> 15;
    data[at + 2] = (200 * (y - z) + CHROMA_OFFSET) >> 15;
  }
}

function levelOf(light: number): number {
  const step = (light * STEPS_OUT + 0.5) | 0;
  return LEVELS[step < 0 ? 0 : step > STEPS_OUT ? STEPS_OUT : step];
}

export function fromLab(data: Uint8Array): void {
  for (let at = 0; at < data.length; at += 3) {
    const root = data[at] * (1 / (2.55 * 116)) + 16 / 116;
    const x = fromRoot(root + (data[at + 1] - 128) * 0.002);
    const y = fromRoot(root);
    const z = fromRoot(root - (data[at + 2] - 128) * 0.005);
    data[at] = levelOf(3.079933 * x - 1.53715 * y - 0.542782 * z);
    data[at + 1] = levelOf(-0.921235 * x + 1.875991 * y + 0.045244 * z);
    data[at + 2] = levelOf(0.052891 * x - 0.204043 * y + 1.151152 * z);
  }
}
