import { IDENTITY } from '@maskline/core';
import type { Box, Color, ColorOption, Random, Transform } from '@maskline/core';
import { boxOutline, drawFrom, expectNoOtherOptions, expectOneOf } from '@maskline/core/plugin';
import { expectRange, MAX_PIXELS, occlude, optionsOf, type Range, toColor } from '@maskline/core/plugin';
import { byChance } from './by-chance.js';
import type { EraseOptions } from './erase.js';
import { expectLabelChoices, patchLayer } from './patches.js';
import { drawWhole, expectWholeRange } from './whole-ranges.js';

export interface EraseHolesOptions extends Pick<EraseOptions, 'labels' | 'lowerVisibility'> {
  /** How many holes, both ends included, up to 1000. Default 1 to 2. */
  readonly count?: Range;
  /** Each hole's width, in `unit`. Default 0.1 to 0.2. */
  readonly width?: Range;
  /** Each hole's height, in `unit`. Default 0.1 to 0.2. */
  readonly height?: Range;
  /** A share of the image's side, rounded down, or whole pixels, up to that side. Default `share`. */
  readonly unit?: 'share' | 'pixels';
  /** A colour before normalising, uniform noise, or a random colour for each hole. Default black. */
  readonly fill?: ColorOption | 'noise' | 'random-color';
  /** From 0 to 1. Default 1. */
  readonly probability?: number;
}

const NAME = 'eraseHoles';

const MAX_HOLES = 1000;

/** Paints over several random rectangles, which lie inside the image and may overlap. */
export function eraseHoles(options: EraseHolesOptions = {}): Transform {
  const {
    count = [1, 2],
    width = [0.1, 0.2],
    height = [0.1, 0.2],
    unit = 'share',
    fill = 0,
    labels = 'cut',
    lowerVisibility = false,
    probability = 1,
    ...unknown
  } = optionsOf(NAME, options);
  expectNoOtherOptions(NAME, unknown);
  expectWholeRange(NAME, 'count', count, 0, MAX_HOLES);
  expectOneOf(NAME, 'unit', unit, ['share', 'pixels']);
  for (const [name, range] of Object.entries({ width, height })) {
    if (unit === 'share') expectRange(NAME, name, range, 0, 1);
    else expectWholeRange(NAME, name, range, 0, MAX_PIXELS);
  }
  expectLabelChoices(NAME, labels, lowerVisibility);
  if (typeof fill === 'string') expectOneOf(NAME, 'fill', fill, ['noise', 'random-color']);
  const paint = typeof fill === 'string' ? fill : toColor(NAME, 'fill', fill);

  return byChance(NAME, probability, (sample, random) => {
    const holes = Array.from({ length: drawWhole(count, random) }, (): Box => {
      const [left, right] = drawSpan(width, unit, sample.width, random);
      const [top, bottom] = drawSpan(height, unit, sample.height, random);
      return [left, top, right, bottom];
    }).filter(([left, top, right, bottom]) => left < right && top < bottom);
    if (holes.length === 0) return sample;
    const patches = holes.map((hole) =>
      patchLayer(sample, hole, paint === 'random-color' ? drawColor(random) : paint, labels, random),
    );
    const erased = { ...sample, layers: [...sample.layers, ...patches] };
    if (labels === 'keep') return erased;
    // One stencil, since holes may cover together what none covers alone. Clips decide, as they do for the patches.
    const shape = [boxOutline([-sample.width, -sample.height, 2 * sample.width, 2 * sample.height])];
    const stencil = holes.map((hole) => ({ shape, matrix: IDENTITY, clip: boxOutline(hole), occluders: [] }));
    return occlude(erased, stencil, { reason: 'erased', lowerVisibility });
  });
}

/** Where a hole starts and ends along one side. */
function drawSpan([low, high]: Range, unit: 'share' | 'pixels', side: number, random: Random): Range {
  const length =
    unit === 'share'
      ? Math.floor(side * drawFrom([low, high], random))
      : drawWhole([Math.min(low, side), Math.min(high, side)], random);
  const start = random.integer(0, side - length);
  return [start, start + length];
}

const drawColor = (random: Random): Color => [random.integer(0, 255), random.integer(0, 255), random.integer(0, 255)];
