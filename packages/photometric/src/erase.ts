import type { Box, ColorOption, Random, Size, Transform } from '@maskline/core';
import {
  drawFrom,
  expectNoOtherOptions,
  expectPositiveRange,
  occlude,
  optionsOf,
  toColor,
} from '@maskline/core/plugin';
import type { Range } from '@maskline/core/plugin';
import { byChance } from './by-chance.js';
import { expectLabelChoices, patchLayer } from './patches.js';

export interface EraseOptions {
  /** From 0 to 1. Default 0.5. */
  readonly probability?: number;
  /** The rectangle's share of the image. Default 0.02 to 0.33. */
  readonly area?: Range;
  /** Its height over its width, uniform in the logarithm. Default 0.3 to 3.3. */
  readonly ratio?: Range;
  /** A colour before normalising, or uniform noise. Default black. */
  readonly fill?: ColorOption | 'noise';
  /**
   * `cut` takes the rectangle out of masks, flags the keypoints under it as hidden, and drops what it covers whole.
   * `keep` leaves labels as they are, as torchvision does. Default `cut`.
   */
  readonly labels?: 'cut' | 'keep';
  /** Multiplies `visibility` by the share of the mask that is left, or else of the box, for later filters. Default false. */
  readonly lowerVisibility?: boolean;
}

const ATTEMPTS = 10;

/** Paints over one random rectangle. If ten draws give none that is smaller than the image, nothing is erased. */
export function erase(options: EraseOptions = {}): Transform {
  const {
    probability = 0.5,
    area = [0.02, 0.33],
    ratio = [0.3, 3.3],
    fill = 0,
    labels = 'cut',
    lowerVisibility = false,
    ...unknown
  } = optionsOf('erase', options);
  expectNoOtherOptions('erase', unknown);
  expectPositiveRange('erase', 'area', area, 1);
  expectPositiveRange('erase', 'ratio', ratio);
  expectLabelChoices('erase', labels, lowerVisibility);
  const color = fill === 'noise' ? fill : toColor('erase', 'fill', fill);

  return byChance('erase', probability, (sample, random) => {
    const box = drawRectangle(sample, area, ratio, random);
    if (!box) return sample;
    const erased = { ...sample, layers: [...sample.layers, patchLayer(sample, box, color, labels, random)] };
    return labels === 'cut' ? occlude(erased, box, { reason: 'erased', lowerVisibility }) : erased;
  });
}

function drawRectangle(image: Size, areas: Range, ratios: Range, random: Random): Box | undefined {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const area = image.width * image.height * drawFrom(areas, random);
    const ratio = Math.exp(drawFrom([Math.log(ratios[0]), Math.log(ratios[1])], random));
    const width = Math.round(Math.sqrt(area / ratio));
    const height = Math.round(Math.sqrt(area * ratio));
    if (width < 1 || height < 1 || width >= image.width || height >= image.height) continue;
    const left = random.integer(0, image.width - width);
    const top = random.integer(0, image.height - height);
    return [left, top, left + width, top + height];
  }
  return undefined;
}
