import { translation } from '@maskline/core';
import type { Box, Color, Layer, Random, Sample } from '@maskline/core';
import { antialiasOf, badOption, boxOutline, expectOneOf } from '@maskline/core/plugin';
import { expectWithinPixelLimit, pictureLayer } from '@maskline/core/plugin';

export function expectLabelChoices(stage: string, labels: unknown, lowerVisibility: unknown): void {
  expectOneOf(stage, 'labels', labels, ['cut', 'keep']);
  expectOneOf(stage, 'lowerVisibility', lowerVisibility, [true, false]);
  if (lowerVisibility && labels === 'keep')
    throw badOption(stage, 'lowerVisibility', "false with `labels: 'keep'`", true);
}

/** The layer that paints over a rectangle of whole pixels. */
export function patchLayer(
  sample: Sample,
  box: Box,
  fill: Color | 'noise',
  labels: 'cut' | 'keep',
  random: Random,
): Layer {
  const role = labels === 'cut' ? 'fill' : 'overlay';
  if (fill === 'noise') return { ...noiseLayer(box, random, antialiasOf(sample)), role };
  return { kind: 'fill', color: fill, clip: boxOutline(box), colors: [], role };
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
