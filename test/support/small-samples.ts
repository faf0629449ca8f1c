import { applyTransform, createSample, fillMask, type InstanceInput, type Sample, seeded } from '@maskline/core';
import { type Box, type SeededOptions, settle, type Transform } from '@maskline/core';
import { toBitmap } from '@maskline/masks';
import { pipe } from 'rxjs';

/** A sample whose file does not exist, so that any transform that touched its pixels would fail. */
export const unreadSample = (width: number, height: number, instances: InstanceInput[] = []) =>
  createSample({ picture: { kind: 'encoded', file: 'unread.jpg', width, height }, imageId: 7, instances });

/** A sample whose pixels are grey levels, by index. */
export function greySample(width: number, height: number, level: (pixel: number) => number, rest = {}) {
  const data = Uint8Array.from({ length: width * height * 3 }, (_, i) => level(Math.floor(i / 3)));
  return createSample({ picture: { kind: 'raw', width, height, data }, ...rest });
}

export const levelsOf = ({ data }: { data: Uint8Array }) => [...data].filter((_, i) => i % 3 === 0);

export const rectangle = ([x1, y1, x2, y2]: Box) => [[x1, y1, x2, y1, x2, y2, x1, y2]];

/** All that the transforms emit, settled. */
export async function viewsOf(sample: Sample, transforms: Transform, seed = 1, options: SeededOptions = {}) {
  return (await applyTransform(pipe(seeded(seed, options), transforms), sample)).map(settle);
}

export const resultOf = async (...given: Parameters<typeof viewsOf>) => (await viewsOf(...given))[0];

/** An instance's mask as rows of # and dots. */
export function gridOf(sample: Sample, index: number): string[] {
  const bitmap = toBitmap(fillMask(sample.instances[index].mask!, sample));
  return [...bitmap]
    .map((value) => '.#'[value])
    .join('')
    .match(new RegExp(`.{${sample.width}}`, 'g'))!;
}
