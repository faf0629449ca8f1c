import { type ErrorPlace, type Layer, MasklineError, type PictureLayer, placeOf, type Sample } from '@maskline/core';
import type { Box } from '@maskline/core';
import { describeBytes } from '@maskline/core/engine';
import { enclosing, NO_PART } from './coverage.js';
import { declaredBytes, type Shrink } from './decoded.js';
import type { Wanted } from './shared-decodes.js';
import { shownPart } from './shown-part.js';

/** One decode that a sample needs. */
export interface WantedPicture extends Wanted {
  readonly layers: PictureLayer[];
  part: Box;
  /** For its errors. */
  readonly place: ErrorPlace;
}

export function pictureLayers(layers: readonly Layer[], found: PictureLayer[] = []): PictureLayer[] {
  for (const layer of layers) {
    if (layer.kind === 'group') pictureLayers(layer.layers, found);
    else if (layer.kind === 'picture') found.push(layer);
  }
  return found;
}

function allowedShrink({ matrix: m }: PictureLayer): Shrink {
  const scale = Math.max(Math.hypot(m[0], m[3]), Math.hypot(m[1], m[4]));
  return ([8, 4, 2] as const).find((shrink) => scale * shrink <= 1) ?? 1;
}

/** Each once, in the order of the layers. `sound` has the pictures that are known to decode. */
export function wantedPictures(
  sample: Sample,
  layers: readonly PictureLayer[],
  reduced: boolean,
  sound: WeakSet<object>,
): WantedPicture[] {
  const wanted: WantedPicture[] = [];
  for (const layer of layers) {
    const { picture } = layer;
    if (picture.kind === 'raw') continue;
    const shrink = reduced ? allowedShrink(layer) : 1;
    const same = wanted.find((other) => other.picture === picture && other.shrink === shrink);
    const part = shownPart(layer);
    if (same) {
      same.layers.push(layer);
      same.part = enclosing(same.part, part);
    } else wanted.push({ picture, shrink, part, layers: [layer], place: layer.origin ?? placeOf(sample) });
  }
  const { picture } = sample.source;
  // A broken file fails whatever the crop, even one that shows none of it.
  if (picture.kind !== 'raw' && !sound.has(picture) && !wanted.some((other) => other.picture === picture)) {
    wanted.push({ picture, shrink: reduced ? 8 : 1, part: NO_PART, layers: [], place: placeOf(sample) });
  }
  return wanted;
}

/**
 * Refuses a sample whose pictures pass the loader's limit. Only some files can be reduced,
 * so it returns a function that takes a picture's real reduction, and checks again.
 */
export function checkLimit(sample: Sample, wanted: readonly Wanted[]): (index: number, shrink: number) => void {
  const limit = sample.context.pictures?.limit ?? Infinity;
  const sizes = wanted.map(({ picture, shrink }) => declaredBytes(picture, shrink));
  const check = (): void => {
    const actual = sizes.reduce((sum, bytes) => sum + bytes, 0);
    if (actual <= limit) return;
    const reason =
      `the sample's pictures take ${describeBytes(actual)} decoded, but the memory budget leaves ` +
      `${describeBytes(limit)} for them; set a higher \`memoryBudget\`, or \`reducedDecode\` for JPEGs that are shrunk`;
    const details = { stage: 'decode', ...placeOf(sample), expected: limit, actual };
    throw new MasklineError('OVER_BUDGET', reason, { ...details, kind: 'run' });
  };
  check();
  return (index, shrink) => {
    sizes[index] = declaredBytes(wanted[index].picture, shrink);
    check();
  };
}
