// Shared with the viewer's page, so it imports nothing.
type Triple = readonly [number, number, number];

/** Kept for what is wrong, such as a lost instance. The palette's first colours stay far from it. */
export const ALARM_COLOR: Triple = [255, 70, 70];

/** More than this cannot be told apart anyway. */
const PALETTE_SIZE = 128;
const LEVELS = [20, 60, 95, 125, 150, 175, 200, 220, 240, 255];
const FIRST: readonly Triple[] = [
  [40, 200, 255],
  [255, 205, 40],
  [80, 230, 120],
  [240, 120, 255],
];

/** Oklab, in which distances are about as they are seen. */
function toOklab(color: Triple): Triple {
  const [r, g, b] = color.map((level) => (level / 255) ** 2.2);
  const l = Math.cbrt(0.4122 * r + 0.5363 * g + 0.0514 * b);
  const m = Math.cbrt(0.2119 * r + 0.6807 * g + 0.1074 * b);
  const s = Math.cbrt(0.0883 * r + 0.2817 * g + 0.63 * b);
  return [
    0.2105 * l + 0.7936 * m - 0.0041 * s,
    1.978 * l - 2.4286 * m + 0.4506 * s,
    0.0259 * l + 0.7828 * m - 0.8087 * s,
  ];
}

/** Each colour is the bright one that lies farthest from all before it. */
function createPalette(): Triple[] {
  const candidates = LEVELS.flatMap((r) => LEVELS.flatMap((g) => LEVELS.map((b): Triple => [r, g, b])))
    .map((color) => ({ color, lab: toOklab(color), room: Infinity }))
    .filter(({ lab: [lightness, a, b] }) => lightness > 0.64 && lightness < 0.94 && Math.hypot(a, b) > 0.08);
  const keepAway = (color: Triple): void => {
    const [lightness, a, b] = toOklab(color);
    for (const each of candidates) {
      each.room = Math.min(each.room, Math.hypot(each.lab[0] - lightness, each.lab[1] - a, each.lab[2] - b));
    }
  };
  const palette = [...FIRST];
  [ALARM_COLOR, ...FIRST].forEach(keepAway);
  while (palette.length < PALETTE_SIZE) {
    const { color } = candidates.reduce((best, each) => (each.room > best.room ? each : best));
    palette.push(color);
    keepAway(color);
  }
  return palette;
}

let palette: readonly Triple[] | undefined;

/** Red, green and blue of the colour with this number. All are light enough for black text. They repeat after 128. */
export const distinctColor = (number: number): Triple => (palette ??= createPalette())[number % PALETTE_SIZE];
