import { count, expectNotNormalized, MasklineError, pictureLayer, placeOf } from '@maskline/core';
import type { RawPicture, Sample, Size } from '@maskline/core';
import { heap } from './heap.js';
import { placePixels } from './placed-pixels.js';
import { preshrink } from './preshrink.js';
import { noteUse } from './resident.js';
import { decodeLayers, type DecodeSampleOptions } from './sample-pixels.js';
import { Stack } from './stack.js';
import { type RenderTarget, writeStrips } from './strips.js';

/** Resamples, flips, colours, pads, normalises and lays out a sample in one pass. */
export async function renderInto(
  sample: Sample,
  target: RenderTarget,
  options: DecodeSampleOptions = {},
): Promise<void> {
  checkTarget(sample, target);
  const { decoded, giveBack } = await decodeLayers(sample, options);
  // Nothing below may wait: all renders of this thread share one heap.
  const started = performance.now();
  const pixels = new Map([...decoded].map(([layer, picture]) => [layer, preshrink(placePixels(layer, picture))]));
  heap.reset();
  const [only] = decoded;
  // The caller may edit a raw picture between two renders.
  if (decoded.size === 1 && only[0].picture.kind === 'encoded') noteUse(only[1].data);
  const stack = new Stack(sample.layers, sample, (layer) => pixels.get(layer)!);
  writeStrips(stack.simplest(), sample, target);
  giveBack(false);
  count(sample.context.tally.milliseconds, 'render', performance.now() - started);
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
  const data = new Uint8Array(3 * width * height);
  await renderInto(sample, { data, width, height, layout: 'hwc' });
  return { kind: 'raw', width, height, data };
}

/**
 * For transforms that need real pixels. `change` gets a copy that it may edit, and returns a picture of the same size.
 * Instances and the matrix are kept.
 */
export async function mapPixels(
  sample: Sample,
  change: (picture: RawPicture) => RawPicture | Promise<RawPicture>,
): Promise<Sample> {
  expectNotNormalized(sample);
  const changed = await change(await render(sample));
  checkSameSize(sample, changed);
  return { ...sample, layers: [pictureLayer({ ...changed, kind: 'raw' })] };
}

function checkSameSize(sample: Sample, changed: (Size & { readonly data?: Uint8Array }) | undefined): void {
  const { width, height } = sample;
  if (changed?.width === width && changed.height === height && changed.data?.byteLength === 3 * width * height) return;
  const reason = `mapPixels must return 8-bit RGB of ${width}x${height}; use place to resize, so that labels follow`;
  throw new MasklineError('SIZE_MISMATCH', reason, { ...placeOf(sample), kind: 'usage' });
}
