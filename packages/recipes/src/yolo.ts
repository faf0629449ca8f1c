import { expectBetween, type ColorOption } from '@maskline/core';
import { affine, boxesFromMasks, filterBoxes, flip } from '@maskline/crop-jitter';
import { copyPaste, mixup, mosaic, type MosaicOptions } from '@maskline/mix';
import { hsvGains } from '@maskline/photometric';
import { letterbox } from '@maskline/resize-chunked';
import { defineRecipe, stepIf } from './define-recipe.js';
import { oneOf, withProbability } from './steps/combinators.js';
import { type Step, step } from './steps/step.js';

const defaults = {
  size: 640,
  mosaic: 1,
  mixup: 0,
  copyPaste: 0,
  partners: 'dataset' as NonNullable<MosaicOptions['partners']>,
  degrees: 0,
  shear: 0,
  translate: 0.1,
  scale: 0.5,
  hue: 0.015,
  saturation: 0.7,
  value: 0.4,
  flip: 0.5,
  fill: 114 as ColorOption,
  minVisibility: 0.1,
  boxesFromMasks: true,
  antialias: false,
};

/** The largest value of the options that are checked here, since the transforms know them by other names. */
const LARGEST = { mosaic: 1, mixup: 1, copyPaste: 1, degrees: 180, shear: 89, translate: 1, scale: 0.99 };

const eitherWay = (most: number): [number, number] => [-most, most];

/** The default is left out, since checkpoints of the recipe's steps as data hold each option that is written. */
const partnersOf = ({ partners }: typeof defaults): Pick<MosaicOptions, 'partners'> =>
  partners === 'dataset' ? {} : { partners };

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
    ...stepIf('boxesFromMasks', options.boxesFromMasks, step(boxesFromMasks)),
    step(affine, {
      rotate: eitherWay(degrees),
      shearX: eitherWay(shear),
      shearY: eitherWay(shear),
      translateX: eitherWay(translate),
      translateY: eitherWay(translate),
      scale: [1 - scale, 1 + scale],
      size,
      fill,
    }),
  ];
}

export default defineRecipe({
  name: 'yolo',
  version: 1,
  summary: 'YOLO: a mosaic, an affine warp, HSV gains and a flip',
  defaults,
  common: { normalize: 'zero-to-one' },
  train(options) {
    const { hue, saturation, value, minVisibility } = options;
    for (const [name, most] of Object.entries(LARGEST)) {
      expectBetween('yolo', name, options[name as keyof typeof LARGEST], 0, most);
    }
    const placed = geometry(options);
    const mixed = { partner: placed, ...partnersOf(options) };
    return [
      ...placed,
      step(withProbability, { probability: options.copyPaste, steps: [step(copyPaste, mixed)] }),
      step(withProbability, { probability: options.mixup, steps: [step(mixup, mixed)] }),
      step(filterBoxes, { minSide: 2, maxAspect: 100, minVisibility }),
      step(hsvGains, { hue, saturation, value }),
      step(flip, { probability: options.flip }),
    ];
  },
  evaluate: ({ size, fill, antialias }) => [step(letterbox, { size, fill, antialias })],
});
