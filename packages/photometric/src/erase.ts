import { transform, translation } from '@maskline/core';
import type { Box, ColorOption, Layer, Random, Size, Transform } from '@maskline/core';
import { boxOutline, drawFrom, expectBetween, expectNoOtherOptions, expectNotNormalized } from '@maskline/core/plugin';
import { expectOneOf, expectPositiveRange, occlude, optionsOf, pictureLayer, toColor } from '@maskline/core/plugin';
import { antialiasOf, badOption, expectWithinPixelLimit } from '@maskline/core/plugin';
import type { Range } from '@maskline/core/plugin';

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
  expectBetween('erase', 'probability', probability, 0, 1);
  expectPositiveRange('erase', 'area', area, 1);
  expectPositiveRange('erase', 'ratio', ratio);
  expectOneOf('erase', 'labels', labels, ['cut', 'keep']);
  expectOneOf('erase', 'lowerVisibility', lowerVisibility, [true, false]);
  if (lowerVisibility && labels === 'keep')
    throw badOption('erase', 'lowerVisibility', "false with `labels: 'keep'`", true);
  const color = fill === 'noise' ? undefined : toColor('erase', 'fill', fill);

  return transform('erase', (sample, random) => {
    expectNotNormalized(sample);
    const box = random.chance(probability) && drawRectangle(sample, area, ratio, random);
    if (!box) return sample;
    const patch: Layer = color
      ? { kind: 'fill', color, clip: boxOutline(box), colors: [] }
      : noiseLayer(box, random, antialiasOf(sample));
    const erased = { ...sample, layers: [...sample.layers, patch] };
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

function noiseLayer(box: Box, random: Random, antialias: boolean): Layer {
  const [width, height] = [box[2] - box[0], box[3] - box[1]];
  expectWithinPixelLimit({ width, height });
  // One draw fills four levels.
  const words = new Uint32Array(Math.ceil((3 * width * height) / 4));
  for (let i = 0; i < words.length; i++) words[i] = random.integer(0, 2 ** 32 - 1);
  const data = new Uint8Array(words.buffer, 0, 3 * width * height);
  const layer = pictureLayer({ kind: 'raw', width, height, data });
  return { ...layer, matrix: translation(box[0], box[1]), clip: boxOutline(box), antialias };
}
