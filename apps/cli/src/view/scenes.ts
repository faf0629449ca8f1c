// From a sample to what the page draws: a picture, and labels as runs and coordinates.
import { createContext, fillMask, type Instance, place, type Sample, scaling, stringifyJson } from '@maskline/core';
import { encodeCounts } from '@maskline/masks';
import { encodeImage, renderInto } from '@maskline/pixels';
import { faultOf } from './faults.js';
import type { Mark, Scene } from './protocol.js';

/** The longer side of the largest picture. Labels keep their full size. */
export const MAX_SIDE = 6000;

/** Up to here, a picture at its full size is sent without loss. */
const EXACT_PIXELS = 2 ** 22;

const showValue = (value: unknown): string => (typeof value === 'string' ? value : stringifyJson(value));

export const showFields = (fields: Instance['fields'] = {}): Mark['details'] =>
  Object.entries(fields).map(([name, value]) => [name, showValue(value)]);

export const rounded = (values: readonly number[]): number[] => values.map((value) => Math.round(value * 100) / 100);

export function markOf(instance: Instance, sample: Sample, key: string): Mark {
  const { id, label, box, crowd, stuff, mask, corners, keypoints, visibility, fields } = instance;
  const cut: Mark['details'] = visibility < 0.995 ? [['visibility', visibility.toFixed(2)]] : [];
  return {
    key,
    id: String(id),
    label,
    box: rounded(box),
    ...(crowd && { crowd }),
    ...(stuff && { stuff }),
    counts: mask && encodeCounts(fillMask(mask, sample).counts),
    corners: corners && rounded(corners),
    keypoints: keypoints && rounded(keypoints),
    details: [...cut, ...showFields(fields)],
  };
}

async function pictureOf(sample: Sample, side: number): Promise<string> {
  const scale = Math.min(side / Math.max(sample.width, sample.height), 1);
  const [width, height] = [sample.width, sample.height].map((length) => Math.max(Math.round(length * scale), 1));
  const bare = { ...sample, instances: [], normalization: undefined, context: createContext() };
  const shrink = scaling(width / sample.width, height / sample.height);
  const fitted = scale < 1 ? place(bare, shrink, { width, height }, { antialias: true }) : bare;
  const data = new Uint8Array(3 * width * height);
  await renderInto(fitted, { data, width, height, layout: 'hwc' }, { reducedDecode: scale < 1 });
  const format = side === MAX_SIDE && width * height <= EXACT_PIXELS ? 'png' : 'jpeg';
  const file = await encodeImage({ kind: 'raw', width, height, data }, { format, quality: 88 });
  return `data:image/${format};base64,${Buffer.from(file).toString('base64')}`;
}

/** A picture that cannot be read still leaves its labels to look at. */
export async function sceneOf(sample: Sample, marks: readonly Mark[], side: number): Promise<Scene> {
  const scene = { width: sample.width, height: sample.height, marks };
  return pictureOf(sample, side).then(
    (picture) => ({ ...scene, picture }),
    (error: unknown) => ({ ...scene, fault: faultOf(error) }),
  );
}
