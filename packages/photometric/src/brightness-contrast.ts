import { changeColors, type Transform } from '@maskline/core';
import { drawFrom, expectNoOtherOptions, expectOneOf, expectRange, optionsOf, type Range } from '@maskline/core/plugin';
import { byChance } from './by-chance.js';
import { scaleLevels } from './color-changes.js';
import { meanGray } from './mean-gray.js';

export interface BrightnessContrastOptions {
  /** What is added to every level, as a share of `relativeTo`. Default -0.2 to 0.2. */
  readonly brightness?: Range;
  /** What every level is multiplied by first. Default 0.8 to 1.2. */
  readonly contrast?: Range;
  /** 255, or the image's mean level, which takes a decode. Default `white`. */
  readonly relativeTo?: 'white' | 'mean';
  /** Limits the two draws so that no level would leave 0..255. Default false. */
  readonly avoidClipping?: boolean;
  /** From 0 to 1. Default 1. */
  readonly probability?: number;
}

const NAME = 'brightnessContrast';

/** Multiplies every level by a gain, and adds an offset. */
export function brightnessContrast(options: BrightnessContrastOptions = {}): Transform {
  const {
    brightness = [-0.2, 0.2],
    contrast = [0.8, 1.2],
    relativeTo = 'white',
    avoidClipping = false,
    probability = 1,
    ...unknown
  } = optionsOf(NAME, options);
  expectNoOtherOptions(NAME, unknown);
  expectRange(NAME, 'brightness', brightness, -255, 255);
  expectRange(NAME, 'contrast', contrast, -255, 255);
  expectOneOf(NAME, 'relativeTo', relativeTo, ['white', 'mean']);
  expectOneOf(NAME, 'avoidClipping', avoidClipping, [true, false]);
  return byChance(NAME, probability, async (sample, random) => {
    const gain = drawFrom(contrast, random);
    const share = drawFrom(brightness, random);
    const offset = share * (relativeTo === 'mean' ? await meanGray(sample, [1 / 3, 1 / 3, 1 / 3]) : 255);
    if (!avoidClipping) return changeColors(sample, scaleLevels(gain, offset));
    const black = Math.min(Math.max(offset, 0), 255);
    return changeColors(sample, scaleLevels(Math.min(Math.max(gain, -black / 255), 1 - black / 255), black));
  });
}
