import { expectBetween, expectOneOf, type ColorOption } from '@maskline/core';
import type { Range } from '@maskline/core/plugin';
import { affine, boxesFromMasks, filterBoxes, flip, flipVertical } from '@maskline/crop-jitter';
import { copyPaste, cutmix, mixup, mosaic, type MosaicOptions } from '@maskline/mix';
import { boxBlur, clahe, grayscale, hsvGains, medianBlur } from '@maskline/photometric';
import { letterbox } from '@maskline/resize-chunked';
import { defineRecipe, stepIf } from './define-recipe.js';
import { oneOf, withProbability } from './steps/combinators.js';
import { type Step, step } from './steps/step.js';

const PASTE_MODES = ['any', 'flip', 'mixup'] as const;

/** In the modes of Ultralytics, no pasted box covers this much of another. */
const MAX_OVERLAP = 0.3;

const defaults = {
  size: 640,
  mosaic: 1,
  mixup: 0,
  cutmix: 0,
  copyPaste: 0,
  copyPasteMode: 'any' as (typeof PASTE_MODES)[number],
  partners: 'dataset' as NonNullable<MosaicOptions['partners']>,
  degrees: 0,
  shear: 0,
  translate: 0.1,
  scale: 0.5 as number | Range,
  filters: 0,
  hue: 0.015,
  saturation: 0.7,
  value: 0.4,
  flip: 0.5,
  flipVertical: 0,
  fill: 114 as ColorOption,
  minVisibility: 0.1,
  boxesFromMasks: true,
  antialias: false,
};

/** The largest value of the options that are checked here, since the transforms know them by other names. */
const LARGEST = {
  ...{ mosaic: 1, mixup: 1, cutmix: 1, copyPaste: 1, filters: 1, flipVertical: 1 },
  ...{ degrees: 180, shear: 89, translate: 1 },
};

const eitherWay = (most: number): [number, number] => [-most, most];

/** The default is left out, since checkpoints of the recipe's steps as data hold each option that is written. */
const partnersOf = ({ partners }: typeof defaults): Pick<MosaicOptions, 'partners'> =>
  partners === 'dataset' ? {} : { partners };

/** Steps that are off are left out, since checkpoints of the recipe's steps as data hold each one that is written. */
const ifAny = (amount: number, ...steps: Step[]): Step[] => (amount > 0 ? steps : []);

function scaleRange(scale: number | Range): Range {
  if (Array.isArray(scale)) return scale as Range;
  expectBetween('yolo', 'scale', scale, 0, 0.99);
  return [1 - (scale as number), 1 + (scale as number)];
}

/** A mosaic or one image, warped to the training size. */
function geometry(options: typeof defaults): Step[] {
  const { size, fill, antialias, degrees, shear, translate, scale } = options;
  const weights = [options.mosaic, 1 - options.mosaic];
  return [
    step(oneOf, {
      weights,
      steps: [
        step(mosaic, { size, fill, antialias, ...partnersOf(options) }),
        step(letterbox, { size, fill, antialias }),
      ],
    }),
    ...ifAny(
      options.copyPasteMode === 'flip' ? options.copyPaste : 0,
      step(copyPaste, { source: 'mirror', share: options.copyPaste, maxOverlap: MAX_OVERLAP }),
    ),
    ...stepIf('boxesFromMasks', options.boxesFromMasks, step(boxesFromMasks)),
    step(affine, {
      rotate: eitherWay(degrees),
      shearX: eitherWay(shear),
      shearY: eitherWay(shear),
      translateX: eitherWay(translate),
      translateY: eitherWay(translate),
      scale: scaleRange(scale),
      size,
      fill,
    }),
  ];
}

function pasteFromPartner({ copyPaste: amount, copyPasteMode }: typeof defaults, mixed: { partner: Step[] }): Step[] {
  if (copyPasteMode === 'flip') return [];
  const choice = copyPasteMode === 'mixup' ? { share: amount, maxOverlap: MAX_OVERLAP } : {};
  return [step(withProbability, { probability: amount, steps: [step(copyPaste, { ...mixed, ...choice })] })];
}

export default defineRecipe({
  name: 'yolo',
  version: 1,
  summary: 'YOLO: a mosaic, an affine warp, HSV gains and a flip',
  defaults,
  common: { normalize: 'zero-to-one' },
  train(options) {
    const { hue, saturation, value, filters, minVisibility } = options;
    for (const [name, most] of Object.entries(LARGEST)) {
      expectBetween('yolo', name, options[name as keyof typeof LARGEST], 0, most);
    }
    expectOneOf('yolo', 'copyPasteMode', options.copyPasteMode, PASTE_MODES);
    const placed = geometry(options);
    const mixed = { partner: placed, ...partnersOf(options) };
    return [
      ...placed,
      ...pasteFromPartner(options, mixed),
      step(withProbability, { probability: options.mixup, steps: [step(mixup, mixed)] }),
      ...ifAny(options.cutmix, step(withProbability, { probability: options.cutmix, steps: [step(cutmix, mixed)] })),
      step(filterBoxes, { minSide: 2, maxAspect: 100, minVisibility }),
      ...ifAny(filters, ...[boxBlur, medianBlur, grayscale, clahe].map((each) => step(each, { probability: filters }))),
      step(hsvGains, { hue, saturation, value }),
      ...ifAny(options.flipVertical, step(flipVertical, { probability: options.flipVertical })),
      step(flip, { probability: options.flip }),
    ];
  },
  evaluate: ({ size, fill, antialias }) => [step(letterbox, { size, fill, antialias })],
});
