import { changeColors, type ColorChange, createSample, place, type Sample, scaling, translation } from '@maskline/core';
import { boxOutline } from '@maskline/core/plugin';
import { render, renderInto } from '@maskline/pixels';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { largestGap, noise, painted } from './render-support.js';

const clamp = (value: number, most: number) => Math.min(Math.max(value, 0), most);
const between = (least: number, most: number) =>
  fc.integer({ min: 0, max: 120 }).map((step) => least + ((most - least) * step) / 120);

/** There and back by the textbook's formulas. */
function plainHsv([red, green, blue]: number[], change: ColorChange & { kind: 'hsv' }) {
  const most = Math.max(red, green, blue);
  const spread = most - Math.min(red, green, blue);
  const lean = most === red ? green - blue : most === green ? 2 * spread + blue - red : 4 * spread + red - green;
  const hue = (spread ? lean / spread : 0) + 6 * change.hueShift;
  const scaledValue = clamp(most * change.valueGain, 255);
  const scaledSaturation = scaledValue ? clamp((spread / most) * change.saturationGain, 1) : 0;
  const hasHue = scaledValue * scaledSaturation >= 0.5;
  const saturation = clamp(scaledSaturation + (hasHue ? (change.saturationShift ?? 0) : 0), 1);
  const value = clamp(scaledValue + 255 * (change.valueShift ?? 0), 255);
  return [5, 3, 1].map((start) => {
    const sixths = (((start + hue) % 6) + 6) % 6;
    return value * (1 - saturation * clamp(Math.min(sixths, 4 - sixths), 1));
  });
}

function plainChange(color: number[], change: ColorChange) {
  if (change.kind === 'hsv') return plainHsv(color, change);
  const row = (c: number) => [...color, 1].reduce((sum, level, i) => sum + level * change.matrix[4 * c + i], 0);
  return color.map((_, c) => clamp(row(c), 255));
}

function plainChanged(rgb: Uint8Array | Float32Array, change: ColorChange) {
  const changed = [];
  for (let at = 0; at < rgb.length; at += 3) changed.push(...plainChange([rgb[at], rgb[at + 1], rgb[at + 2]], change));
  return changed;
}

async function rendered(sample: Sample, array: typeof Float32Array | typeof Uint8Array, order?: 'bgr') {
  const { width, height } = sample;
  const data = new array(3 * width * height).fill(77);
  await renderInto(sample, { data, width, height, layout: 'hwc', order });
  return data;
}

/** The bytes that a sample's floats round to, with halves going up. */
const roundedFloats = async (sample: Sample) =>
  new Uint8ClampedArray((await rendered(sample, Float32Array)).map((level) => level + 2 ** -16));

const levels = (gains: number[], offset: number, gamma = 1): ColorChange => ({
  kind: 'linear',
  matrix: gains.flatMap((gain, c) => [...gains.map((_, from) => (from === c ? gain : 0)), offset]),
  gamma,
});

describe('a change of colour', () => {
  // Black, white, greys, pure hues and ties between channels, and then noise. It takes several blocks of scratch rows.
  const picture = noise(37, 41);
  const corners = [0, 1, 128, 255];
  picture.data.set(corners.flatMap((red) => corners.flatMap((green) => corners.flatMap((blue) => [red, green, blue]))));
  const gains = { hueShift: between(-1.5, 1.5), saturationGain: between(0, 3), valueGain: between(0, 3) };
  const shifts = { saturationShift: between(-1, 1), valueShift: between(-1, 1) };
  const hsv = (fields: object) =>
    fc.record(fields).map((drawn) => ({ kind: 'hsv', saturationGain: 1, valueGain: 1, ...drawn }));
  const three = fc.array(between(-1, 2), { minLength: 3, maxLength: 3 });
  const matrix = fc.array(between(-1, 2), { minLength: 12, maxLength: 12 });

  it.each([
    ['HSV gains', hsv(gains)],
    ['HSV shifts', hsv({ ...shifts, hueShift: gains.hueShift })],
    // These gains keep a spread clear of half a level, at which a shift of saturation sets in.
    ['both', hsv({ ...gains, ...shifts, saturationGain: between(0.9, 3), valueGain: between(0.9, 3) })],
    ['a gain for each channel', fc.tuple(three, between(-99, 99)).map((drawn) => levels(...drawn))],
    ['a matrix', matrix.map((weights) => ({ kind: 'linear', matrix: weights }))],
  ])('equals the plain reference for %s', async (_, changes) => {
    const property = fc.asyncProperty(changes as fc.Arbitrary<ColorChange>, async (change) => {
      const expected = plainChanged(picture.data, change);
      const sample = changeColors(createSample({ picture }), change);
      expect(largestGap(await rendered(sample, Float32Array), expected)).toBeLessThan(0.01);
      expect(largestGap(await rendered(sample, Uint8Array), expected)).toBeLessThan(0.51);
    });
    await fc.assert(property, { seed: 5, numRuns: 25 });
  });

  it('is within a tenth of a level, before rounding, where a resize to bytes applies HSV gains itself', async () => {
    const gain = fc.oneof(between(0, 2), fc.constantFrom(0, 1, 1.99));
    const change = hsv({ hueShift: between(-0.18, 0.18), saturationGain: gain, valueGain: gain });
    const scale = fc.constantFrom(1, -1, 1.4, -0.7, 0.55, 0.2);
    const property = fc.asyncProperty(change, scale, scale, fc.boolean(), async (drawn, x, y, antialias) => {
      const size = { width: Math.floor(37 * Math.abs(x)), height: Math.floor(41 * Math.abs(y)) };
      const matrix = [x, 0, x < 0 ? size.width : 0, 0, y, y < 0 ? size.height : 0] as const;
      const resized = place(createSample({ picture }), matrix, size, { antialias });
      // A margin, which an overrun would spoil.
      const framed = place(resized, translation(2, 0), { ...size, width: size.width + 5 }, { fill: [9, 114, 200] });
      const expected = plainChanged(await rendered(framed, Float32Array), drawn as ColorChange);
      expect(largestGap(await rendered(changeColors(framed, drawn as ColorChange), Uint8Array), expected)).toBeLessThan(
        0.6,
      );
    });
    await fc.assert(property, { seed: 7, numRuns: 120 });
  });

  it('lifts what a steep gamma made black to grey', async () => {
    const lift = { kind: 'hsv', hueShift: 0, saturationGain: 1, valueGain: 1, valueShift: 0.2 } as const;
    const dark = painted(1, 1, () => [9, 3, 0]);
    expect([...(await render(changeColors(dark, levels([1, 1, 1], 0, 10), lift))).data]).toEqual([51, 51, 51]);
  });

  it('rounds halves up', async () => {
    const ramp = painted(4, 1, (x) => [x, x, x]);
    for (const order of [undefined, 'bgr'] as const) {
      const bytes = await rendered(changeColors(ramp, levels([0.5, 0.5, 0.5], 0)), Uint8Array, order);
      expect([...bytes.filter((_, i) => i % 3 === 0)]).toEqual([0, 1, 1, 2]);
    }
  });

  it('reaches the end of a row that is wider than the usual scratch', async () => {
    const wide = place(
      painted(1, 1, () => [10, 20, 30]),
      scaling(1500, 3),
      { width: 1500, height: 3 },
    );
    const { data } = await render(changeColors(wide, levels([2, 2, 2], 1)));
    expect(
      largestGap(
        data,
        data.map((_, i) => [21, 41, 61][i % 3]),
      ),
    ).toBe(0);
  });
});

it('gives an unresized picture the very bytes, copied or through a table, that its floats round to', async () => {
  const picture = noise(301, 90);
  const alike = fc.tuple(between(-1, 2), between(-99, 99), fc.constantFrom(1, 0.4, 2.2));
  const change = alike.map(([gain, ...rest]) => levels([gain, gain, gain], ...rest));
  const margin = fc.constantFrom(0, 0, 1, 7, -2);
  const property = fc.asyncProperty(
    fc.array(change, { maxLength: 2 }),
    margin,
    margin,
    margin,
    async (colors, left, top, end) => {
      const size = { width: 301 - left - end, height: 90 - top - end };
      const sample = changeColors(place(createSample({ picture }), translation(-left, -top), size), ...colors);
      const expected = await roundedFloats(sample);
      expect(largestGap(await rendered(sample, Uint8Array), expected)).toBe(0);
      const reversed = expected.map((_, i) => expected[i + 2 - 2 * (i % 3)]);
      expect(largestGap(await rendered(sample, Uint8Array, 'bgr'), reversed)).toBe(0);
    },
  );
  await fc.assert(property, { seed: 6, numRuns: 30 });
});

it('rounds every level of a gentle line as its floats round', async () => {
  const data = Uint8Array.from({ length: 3 * 87 }, (_, level) => level);
  const ramp = createSample({ picture: { kind: 'raw', width: 87, height: 1, data } });
  const finely = (least: number, most: number) => fc.nat(9973).map((step) => least + ((most - least) * step) / 9973);
  const line = fc.oneof(fc.tuple(finely(0.5, 1.5), finely(-90, 90)), fc.tuple(between(0.5, 1.5), between(-30, 30)));
  const property = fc.asyncProperty(line, async ([gain, offset]) => {
    const sample = changeColors(ramp, levels([gain, gain, gain], offset));
    const expected = await roundedFloats(sample);
    expect(largestGap(await rendered(sample, Uint8Array), expected)).toBe(0);
  });
  await fc.assert(property, { seed: 7, numRuns: 200 });
});

it('gives a picture under flat rectangles the very bytes that its floats round to', async () => {
  const whole = createSample({ picture: noise(41, 23) });
  const corner = fc.tuple(between(-10, 50), between(-10, 30));
  const patch = fc.record({
    kind: fc.constant('fill' as const),
    clip: fc
      .tuple(corner, corner)
      .map(([[x, y], [width, height]]) => boxOutline([x, y, x + 10 + width, y + 10 + height])),
    color: fc.tuple(between(0, 255), between(0, 60), between(0, 255)),
    colors: fc.constantFrom([], [levels([1.3, 1, 0.5], 9)]),
    opacity: fc.constantFrom(1, 1, 1, 1, 0.5),
  });
  const property = fc.asyncProperty(fc.array(patch, { minLength: 1, maxLength: 3 }), async (patches) => {
    const sample = { ...whole, layers: [...whole.layers, ...patches] };
    const expected = await roundedFloats(sample);
    expect(largestGap(await rendered(sample, Uint8Array), expected)).toBe(0);
  });
  await fc.assert(property, { seed: 8, numRuns: 60 });
});
