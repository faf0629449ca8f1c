import { createContext } from './context.js';
import { type ErrorPlace, locateError, MasklineError } from './errors.js';
import { IDENTITY, type Size } from './geometry.js';
import type { Id } from './ids.js';
import { createInstance, type Instance, type InstanceInput } from './instance.js';
import { type ColorChange, pictureLayer } from './layer.js';
import type { Sample } from './model.js';
import { canvasOutline } from './outline.js';
import type { Picture } from './picture.js';
import { count } from './tally.js';

/** The most pixels in a picture or a sample: 16,384 squared. */
export const MAX_PIXELS = 2 ** 28;

export interface SampleInput {
  readonly picture: Picture;
  /** Default 0. */
  readonly imageId?: Id;
  /** The name in messages. Default: the picture's path. */
  readonly file?: string;
  readonly instances?: readonly InstanceInput[];
  /** Default: the most that an instance has. */
  readonly keypointCount?: number;
  readonly fields?: Readonly<Record<string, unknown>>;
}

export function createSample(input: SampleInput): Sample {
  const { picture, imageId = 0, instances = [], keypointCount = 0, fields } = input;
  const path = picture.kind === 'encoded' && typeof picture.file === 'string' ? picture.file : undefined;
  const file = input.file ?? path ?? '<memory>';
  const { width, height } = picture;
  checkSize(picture, { file, imageId });
  if (picture.kind === 'raw' && picture.data.length !== width * height * 3) {
    const [expected, actual] = [width * height * 3, picture.data.length];
    const reason = `RGB pixels for ${width}x${height} take ${expected} bytes, but ${actual} were given`;
    throw new MasklineError('SIZE_MISMATCH', reason, { file, imageId, expected, actual });
  }
  const source = { imageId, file, picture };
  const layers = [{ ...pictureLayer(picture), origin: { file, imageId } }];
  const context = createContext();
  const sample = { width, height, source, matrix: IDENTITY, layers, instances: [], keypointCount, fields, context };
  return addInstances(sample, instances);
}

export function checkSize({ width, height }: Size, place: ErrorPlace): void {
  const actual = { width, height };
  if (!Number.isInteger(width) || !Number.isInteger(height) || width < 1 || height < 1) {
    throw new MasklineError('BAD_SIZE', `sides must be positive integers, not ${width}x${height}`, {
      ...place,
      actual,
    });
  }
  if (width * height > MAX_PIXELS) {
    const reason = `${width}x${height} is past the limit of ${MAX_PIXELS} pixels; use a smaller size, or tiles`;
    throw new MasklineError('TOO_MANY_PIXELS', reason, { ...place, expected: MAX_PIXELS, actual });
  }
}

/** Adds instances whose coordinates are the sample's current ones. */
export function addInstances(sample: Sample, inputs: readonly InstanceInput[]): Sample {
  try {
    const canvas = canvasOutline(sample);
    const added = inputs.map((input, i) => createInstance(input, sample.instances.length + i, sample, canvas));
    const most = added.reduce((points, { keypoints = [] }) => Math.max(points, keypoints.length / 3), 0);
    const keypointCount = Math.max(sample.keypointCount, most);
    return { ...sample, instances: [...sample.instances, ...added], keypointCount };
  } catch (error) {
    throw locateError(error, placeOf(sample));
  }
}

/** Keeps the instances that pass, and counts the others as dropped for this reason. */
export function keepInstances(sample: Sample, reason: string, keep: (instance: Instance) => boolean): Sample {
  const instances = sample.instances.filter((instance) => keep(instance));
  if (instances.length === sample.instances.length) return sample;
  count(sample.context.tally.droppedInstances, reason, sample.instances.length - instances.length);
  return { ...sample, instances };
}

/** A sample's file and id, for an error's details. */
export function placeOf({ source }: Sample): ErrorPlace {
  return { file: source.file, imageId: source.imageId };
}

/** Every function that edits pixels calls this first. */
export function expectNotNormalized(sample: Sample): void {
  if (!sample.normalization) return;
  const reason = 'the sample is already normalised; put normalize after every transform that changes pixels';
  throw new MasklineError('ALREADY_NORMALIZED', reason, { ...placeOf(sample), kind: 'usage' });
}

/** Changes the colours of the layers that are there now. Later padding or pasting is not affected. */
export function changeColors(sample: Sample, ...changes: readonly ColorChange[]): Sample {
  expectNotNormalized(sample);
  const { layers } = sample;
  // A clamped change does not commute with blending, so translucent layers are flattened first.
  if (layers.some(({ opacity = 1 }) => opacity < 1)) {
    return { ...sample, layers: [{ kind: 'group', layers, clip: canvasOutline(sample), colors: changes }] };
  }
  return { ...sample, layers: layers.map((layer) => ({ ...layer, colors: [...layer.colors, ...changes] })) };
}
