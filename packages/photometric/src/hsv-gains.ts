import { changeColors, transform, type Transform } from '@maskline/core';
import { drawFrom, expectBetween, expectNoOtherOptions, optionsOf } from '@maskline/core/plugin';
import { changeHsv } from './color-changes.js';

/** Each is the largest change either way, from 0 to 1. */
export interface HsvGainsOptions {
  /** Turns added to the hue. Default 0.015. */
  readonly hue?: number;
  /** Saturation is multiplied by 1 plus the draw. Default 0.7. */
  readonly saturation?: number;
  /** Value is multiplied by 1 plus the draw. Default 0.4. */
  readonly value?: number;
}

/** YOLO's colour augmentation: a random hue shift, and random gains on saturation and value. */
export function hsvGains(options: HsvGainsOptions = {}): Transform {
  const { hue = 0.015, saturation = 0.7, value = 0.4, ...unknown } = optionsOf('hsvGains', options);
  expectNoOtherOptions('hsvGains', unknown);
  for (const [name, most] of Object.entries({ hue, saturation, value })) expectBetween('hsvGains', name, most, 0, 1);
  return transform('hsvGains', (sample, random) => {
    const within = (most: number): number => drawFrom([-most, most], random);
    return changeColors(sample, changeHsv(within(hue), 1 + within(saturation), 1 + within(value)));
  });
}
