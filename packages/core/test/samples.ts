import { createContext, createSample, fillMask, type InstanceInput, type Sample } from '@maskline/core';
import { toBitmap } from '@maskline/masks';

export function blank(width: number, height: number, instances: InstanceInput[] = []): Sample {
  const picture = { kind: 'raw' as const, width, height, data: new Uint8Array(3 * width * height) };
  return { ...createSample({ picture, instances, imageId: 7, file: 'a.jpg' }), context: createContext({ seed: 1 }) };
}

export const rectangle = (x1: number, y1: number, x2: number, y2: number) => [[x1, y1, x2, y1, x2, y2, x1, y2]];

/** An instance's mask as rows of # and dots. */
export function grid(sample: Sample, index = 0) {
  const text = [...toBitmap(fillMask(sample.instances[index].mask, sample))].map((on) => (on ? '#' : '.')).join('');
  return text.match(new RegExp(`.{${sample.width}}`, 'g'));
}
