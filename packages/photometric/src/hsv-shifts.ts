import { changeColors, type Transform } from '@maskline/core';
import { drawFrom, expectNoOtherOptions, expectRange, optionsOf, type Range } from '@maskline/core/plugin';
import { byChance } from './by-chance.js';

export interface HsvShiftsOptions {
  /** Turns added to the hue, from -1 to 1. Default -0.1 to 0.1. */
  readonly hue?: Range;
  /** Added to the saturation, which runs from 0 to 1. Grey stays grey. Default -0.12 to 0.12. */
  readonly saturation?: Range;
  /** Added to the value, which runs from 0 to 1. Default -0.08 to 0.08. */
  readonly value?: Range;
  /** From 0 to 1. Default 1. */
  readonly probability?: number;
}

const NAME = 'hsvShifts';

/** Adds to hue, saturation and value. */
export function hsvShifts(options: HsvShiftsOptions = {}): Transform {
  const {
    hue = [-0.1, 0.1],
    saturation = [-0.12, 0.12],
    value = [-0.08, 0.08],
    probability = 1,
    ...unknown
  } = optionsOf(NAME, options);
  expectNoOtherOptions(NAME, unknown);
  for (const [name, range] of Object.entries({ hue, saturation, value })) expectRange(NAME, name, range, -1, 1);
  return byChance(NAME, probability, (sample, random) =>
    changeColors(sample, {
      kind: 'hsv',
      hueShift: drawFrom(hue, random),
      saturationGain: 1,
      valueGain: 1,
      saturationShift: drawFrom(saturation, random),
      valueShift: drawFrom(value, random),
    }),
  );
}
