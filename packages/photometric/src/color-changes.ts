import type { Color, ColorChange } from '@maskline/core';

/** The shares of red, green and blue in grey, as torchvision has them. */
export const GRAY_WEIGHTS: Color = [0.2989, 0.587, 0.114];

const CHANNELS = [0, 1, 2];

function linear(weight: (output: number, input: number) => number, offset = 0): ColorChange & { kind: 'linear' } {
  const row = (output: number): number[] => [...CHANNELS.map((input) => weight(output, input)), offset];
  return { kind: 'linear', matrix: CHANNELS.flatMap(row) };
}

/** Each level becomes gain x level + offset. */
export function scaleLevels(gain: number, offset = 0): ColorChange {
  return linear((output, input) => (output === input ? gain : 0), offset);
}

/** Each level becomes 255 x (level / 255) ^ gamma. */
export function raiseLevels(gamma: number): ColorChange {
  return { ...linear((output, input) => Number(output === input)), gamma };
}

/** Scales each pixel's distance from its own grey. */
export function scaleFromGray(gain: number): ColorChange {
  return linear((output, input) => (output === input ? gain : 0) + (1 - gain) * GRAY_WEIGHTS[input]);
}

/** Output channel c is input channel `order[c]`. */
export function reorderChannels(order: readonly number[]): ColorChange {
  return linear((output, input) => Number(order[output] === input));
}

export function changeHsv(hueShift: number, saturationGain = 1, valueGain = 1): ColorChange {
  return { kind: 'hsv', hueShift, saturationGain, valueGain };
}
