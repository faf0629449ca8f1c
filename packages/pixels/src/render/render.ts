import { expectNotNormalized, MasklineError, placeOf } from '@maskline/core';
import type { RawPicture, Sample, Size } from '@maskline/core';
import { renderedLayer } from '@maskline/core/engine';
import type { DecodeCache } from '../decode/cache.js';
import { retrying } from '../system-faults.js';
import { thread } from '../this-thread.js';
import { paint } from './paint.js';
import type { RenderForm } from './rendition.js';
import type { RenderTarget } from './strips.js';

export interface DecodeSampleOptions {
  /**
   * Decodes a JPEG at a half, a quarter or an eighth where it is shrunk at least that much. Pixels differ slightly.
   * Default: as the loader's collator does.
   */
  readonly reducedDecode?: boolean;
  /** Default: the loader's, if it has one. */
  readonly cache?: DecodeCache;
  /** For `decodeSample`: how the sample will be rendered, so that this can be done early if memory runs short. */
  readonly form?: RenderForm;
}

const withDefaults = ({ context }: Sample, options: DecodeSampleOptions): DecodeSampleOptions => ({
  ...options,
  reducedDecode: options.reducedDecode ?? context.pictures?.reducedDecode,
});

/**
 * Decodes all that a sample shows, ahead of rendering, and rejects if any of it is broken.
 * Calling the result after rendering lets later decodes reuse the memory; a later render may then decode again.
 * So may any render, if the thread ran short of memory and no `form` was given.
 */
export async function decodeSample(sample: Sample, options: DecodeSampleOptions = {}): Promise<() => void> {
  const plan = withDefaults(sample, options);
  return thread.prepared.add(sample, await thread.pictures.borrow(sample, plan), plan);
}

/** Resamples, flips, colours, pads, normalises and lays out a sample in one pass. */
export async function renderInto(
  sample: Sample,
  target: RenderTarget,
  options: DecodeSampleOptions = {},
): Promise<void> {
  checkTarget(sample, target);
  const plan = withDefaults(sample, options);
  await retrying<unknown>(
    () => thread.prepared.renderInto(sample, target, plan) || renderAnew(sample, () => target, plan),
  );
}

/** The target is asked for when the pictures are there, so that a sample that waits its turn holds no memory. */
async function renderAnew(
  sample: Sample,
  targetOf: () => RenderTarget,
  options: DecodeSampleOptions,
): Promise<RenderTarget> {
  const pictures = await thread.pictures.borrow(sample, options);
  try {
    const target = targetOf();
    paint(thread.heap, sample, pictures.decoded, target);
    return target;
  } finally {
    pictures.giveBack(false);
  }
}

function checkTarget(sample: Sample, { data, width, height, mean, std }: RenderTarget): void {
  const refuse = (reason: string): never => {
    throw new MasklineError('BAD_TARGET', reason, { stage: 'render', ...placeOf(sample), kind: 'usage' });
  };
  if (width < sample.width || height < sample.height) {
    refuse(`a sample of ${sample.width}x${sample.height} does not fit a canvas of ${width}x${height}`);
  }
  if (data.length !== 3 * width * height)
    refuse(`${width}x${height} takes ${3 * width * height} values, not ${data.length}`);
  if (data.BYTES_PER_ELEMENT === 1 && (mean || std)) refuse('bytes cannot hold normalised values');
}

/** The sample as 8-bit RGB at its current size. Normalisation is not applied. */
export async function render(sample: Sample): Promise<RawPicture> {
  const { width, height } = sample;
  const blank = (): RenderTarget => ({
    data: thread.heap.memory.allocateForCaller(3 * width * height),
    width,
    height,
    layout: 'hwc',
  });
  const { data } = await retrying(() => renderAnew(sample, blank, withDefaults(sample, {})));
  return { kind: 'raw', width, height, data: data as Uint8Array };
}

/**
 * For transforms that need real pixels. `change` gets a copy that it may edit, and returns a picture of the same size.
 * Instances, the matrix and the choice of antialiasing are kept.
 */
export async function mapPixels(
  sample: Sample,
  change: (picture: RawPicture) => RawPicture | Promise<RawPicture>,
): Promise<Sample> {
  expectNotNormalized(sample);
  const changed = await change(await render(sample));
  checkSameSize(sample, changed);
  return { ...sample, layers: [renderedLayer({ ...changed, kind: 'raw' }, sample)] };
}

function checkSameSize(sample: Sample, changed: (Size & { readonly data?: Uint8Array }) | undefined): void {
  const { width, height } = sample;
  if (changed?.width === width && changed.height === height && changed.data?.byteLength === 3 * width * height) return;
  const reason = `mapPixels must return 8-bit RGB of ${width}x${height}; use place to resize, so that labels follow`;
  throw new MasklineError('SIZE_MISMATCH', reason, { ...placeOf(sample), kind: 'usage' });
}
