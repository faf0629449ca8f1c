import { chain, place, rotation, transform, type Transform, translation } from '@maskline/core';
import { badOption, expectInteger, expectNoOtherOptions, moveBox, optionsOf } from '@maskline/core/plugin';

export interface QuarterTurnOptions {
  /** Anticlockwise turns of 90 degrees, or a list to draw from. Default `[0, 1, 2, 3]`. */
  readonly turns?: number | readonly number[];
}

/** Turns a sample and its canvas by right angles, without resampling. */
export function quarterTurn(options: QuarterTurnOptions = {}): Transform {
  const { turns = [0, 1, 2, 3], ...unknown } = optionsOf('quarterTurn', options);
  expectNoOtherOptions('quarterTurn', unknown);
  const choices = [turns].flat();
  if (choices.length === 0) throw badOption('quarterTurn', 'turns', 'an integer or a list of at least one', turns);
  for (const choice of choices) expectInteger('quarterTurn', 'turns', choice, -3, 3);
  return transform('quarterTurn', (sample, random) => {
    const turn = rotation(90 * (choices.length > 1 ? random.pick(choices) : choices[0]));
    const [x1, y1, x2, y2] = moveBox(turn, [0, 0, sample.width, sample.height]);
    return place(sample, chain(turn, translation(-x1, -y1)), { width: x2 - x1, height: y2 - y1 });
  });
}
