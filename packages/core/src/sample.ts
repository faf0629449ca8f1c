import { createContext } from './context.js';
import { countDrop } from './drops.js';
import { argumentError, type ErrorPlace, isArgumentError, locateError, MasklineError } from './errors.js';
import { IDENTITY } from './geometry.js';
import type { Id } from './ids.js';
import { createInstance, type Instance, type InstanceInput, isVoid } from './instance.js';
import { type ColorChange, pictureLayer } from './layer.js';
import type { Sample } from './model.js';
import { canvasOutline } from './outline.js';
import type { Picture } from './picture.js';
import { expectWholeSize, expectWithinPixelLimit, MAX_DESCRIBED_PIXELS, MAX_PIXELS } from './size-limits.js';

export interface SampleInput extends Pick<Sample, 'fieldNames' | 'federated'> {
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
  const { picture, imageId = 0, instances = [], keypointCount = 0, fields, fieldNames, federated } = input;
  const path = picture.kind === 'encoded' && typeof picture.file === 'string' ? picture.file : undefined;
  const file = input.file ?? path ?? '<memory>';
  const { width, height } = picture;
  try {
    checkPicture(picture);
  } catch (error) {
    throw argumentError(locateError(error, { file, imageId }));
  }
  const source = { imageId, file, picture };
  const layers = [{ ...pictureLayer(picture), origin: { file, imageId } }];
  const context = createContext();
  const sample = { width, height, source, matrix: IDENTITY, layers, instances: [], keypointCount, fields, context };
  return addInstances({ ...sample, ...(fieldNames && { fieldNames }), ...(federated && { federated }) }, instances);
}

function checkPicture(picture: Picture): void {
  expectWholeSize(picture, { kind: 'data' });
  expectWithinPixelLimit(picture, { kind: 'data' }, picture.kind === 'raw' ? MAX_PIXELS : MAX_DESCRIBED_PIXELS);
  const { width, height } = picture;
  if (picture.kind !== 'raw' || picture.data.length === width * height * 3) return;
  const [expected, actual] = [width * height * 3, picture.data.length];
  const reason = `RGB pixels for ${width}x${height} take ${expected} bytes, but ${actual} were given`;
  throw new MasklineError('SIZE_MISMATCH', reason, { expected, actual });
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
    const located = locateError(error, placeOf(sample));
    throw isArgumentError(error) ? argumentError(located) : located;
  }
}

/** Keeps the instances that pass, and counts the others as dropped for this reason. Void stays, unasked. */
export function keepInstances(sample: Sample, reason: string, keep: (instance: Instance) => boolean): Sample {
  const instances: Instance[] = [];
  for (const instance of sample.instances) {
    if (isVoid(instance) || keep(instance)) instances.push(instance);
    else countDrop(sample.context.tally, instance, reason);
  }
  return instances.length === sample.instances.length ? sample : { ...sample, instances };
}

/** As `keepInstances`, for a test of boxes or visibility. Stuff stays, since dropping it would leave a hole in a map. */
export function keepThings(sample: Sample, reason: string, keep: (instance: Instance) => boolean): Sample {
  return keepInstances(sample, reason, (instance) => instance.stuff === true || keep(instance));
}

/** For whoever lists a sample's instances. */
export function withoutVoid(sample: Sample): Sample {
  const { instances } = sample;
  return instances.some(isVoid) ? { ...sample, instances: instances.filter((each) => !isVoid(each)) } : sample;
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
