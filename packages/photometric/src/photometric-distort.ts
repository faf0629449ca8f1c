import { changeColors, type Sample, transform, type Transform } from '@maskline/core';
import { drawFrom, expectBetween, expectNoOtherOptions, expectOneOf, expectRange } from '@maskline/core/plugin';
import { optionsOf } from '@maskline/core/plugin';
import type { Range } from '@maskline/core/plugin';
import { adjust, type AdjustmentName, ADJUSTMENTS, type Step } from './adjustments.js';
import { changeHsv, reorderChannels, scaleLevels } from './color-changes.js';

export interface PhotometricDistortOptions {
  /**
   * Whose formulas to use. In `yolact`, brightness is added, contrast is a plain gain, and saturation is HSV's.
   * Default `torchvision`.
   */
  readonly convention?: 'torchvision' | 'yolact';
  /** A gain, default 0.875 to 1.125. In `yolact`, levels to add, default -32 to 32. */
  readonly brightness?: Range;
  /** Default 0.5 to 1.5. */
  readonly contrast?: Range;
  /** Default 0.5 to 1.5. */
  readonly saturation?: Range;
  /** In turns. Default -0.05 to 0.05, which is 18 degrees. */
  readonly hue?: Range;
  /** Whether red, green and blue may change places. Default true, but false in `yolact`. */
  readonly shuffleChannels?: boolean;
  /** The chance of each change by itself. Default 0.5. */
  readonly probability?: number;
}

type Amounts = Readonly<Record<AdjustmentName, number>>;

const NAME = 'photometricDistort';

/** SSD's colour distortion: each of brightness, contrast, saturation, hue and a channel shuffle, by chance. */
export function photometricDistort(options: PhotometricDistortOptions = {}): Transform {
  const {
    convention = 'torchvision',
    brightness = convention === 'yolact' ? ([-32, 32] as const) : ADJUSTMENTS.brightness.usual,
    contrast = ADJUSTMENTS.contrast.usual,
    saturation = ADJUSTMENTS.saturation.usual,
    hue = ADJUSTMENTS.hue.usual,
    shuffleChannels = convention !== 'yolact',
    probability = 0.5,
    ...unknown
  } = optionsOf(NAME, options);
  expectNoOtherOptions(NAME, unknown);
  expectOneOf(NAME, 'convention', convention, ['torchvision', 'yolact']);
  const isYolact = convention === 'yolact';
  const brightnessLimits: Range = isYolact ? [-255, 255] : ADJUSTMENTS.brightness.limits;
  expectRange(NAME, 'brightness', brightness, ...brightnessLimits);
  expectRange(NAME, 'contrast', contrast, ...ADJUSTMENTS.contrast.limits);
  expectRange(NAME, 'saturation', saturation, ...ADJUSTMENTS.saturation.limits);
  expectRange(NAME, 'hue', hue, ...ADJUSTMENTS.hue.limits);
  expectOneOf(NAME, 'shuffleChannels', shuffleChannels, [true, false]);
  expectBetween(NAME, 'probability', probability, 0, 1);

  return transform(NAME, async (sample, random) => {
    const maybe = (range: Range, neutral: number): number =>
      random.chance(probability) ? drawFrom(range, random) : neutral;
    const amounts = {
      brightness: maybe(brightness, isYolact ? 0 : 1),
      contrast: maybe(contrast, 1),
      saturation: maybe(saturation, 1),
      hue: maybe(hue, 0),
    };
    const distorted = isYolact ? asYolact(sample, amounts) : await asTorchvision(sample, amounts, random.chance(0.5));
    if (!shuffleChannels || !random.chance(probability)) return distorted;
    return changeColors(distorted, reorderChannels(random.shuffle([0, 1, 2])));
  });
}

function asTorchvision(sample: Sample, amounts: Amounts, contrastFirst: boolean): Promise<Sample> {
  const order: AdjustmentName[] = contrastFirst
    ? ['brightness', 'contrast', 'saturation', 'hue']
    : ['brightness', 'saturation', 'hue', 'contrast'];
  const steps = order.map((name): Step => [name, amounts[name]]);
  return adjust(sample, steps);
}

/** YOLACT never clamps, so its gain commutes with the HSV step. Joining it to the offset spares a clamp here too. */
function asYolact(sample: Sample, { brightness, contrast, saturation, hue }: Amounts): Sample {
  const levels = brightness === 0 && contrast === 1 ? [] : [scaleLevels(contrast, brightness * contrast)];
  const hsv = hue === 0 && saturation === 1 ? [] : [changeHsv(hue, saturation)];
  return changeColors(sample, ...levels, ...hsv);
}
