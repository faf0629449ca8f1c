import { type Layer, locateError, type Picture, type PictureLayer, placeOf, type Sample, warn } from '@maskline/core';
import { decode, type DecodeCache, type Decoded } from '../decode/index.js';

export interface DecodeSampleOptions {
  /** Decodes a JPEG at a half, a quarter or an eighth where it is shrunk at least that much. Pixels differ slightly. */
  readonly reducedDecode?: boolean;
  readonly cache?: DecodeCache;
}

function pictureLayers(layers: readonly Layer[]): PictureLayer[] {
  return layers.flatMap((layer) => {
    if (layer.kind === 'group') return pictureLayers(layer.layers);
    return layer.kind === 'picture' ? [layer] : [];
  });
}

function allowedShrink({ matrix: m }: PictureLayer): 1 | 2 | 4 | 8 {
  const scale = Math.max(Math.hypot(m[0], m[3]), Math.hypot(m[1], m[4]));
  return ([8, 4, 2] as const).find((shrink) => scale * shrink <= 1) ?? 1;
}

/** Views of one picture share its decode, and its warnings count once. */
const warnedOf = new WeakSet<Picture>();

/** The pixels of each picture layer. Decodes are remembered, so a second call is cheap. */
export async function decodeLayers(sample: Sample, options: DecodeSampleOptions): Promise<Map<PictureLayer, Decoded>> {
  const { source, context } = sample;
  const layers = pictureLayers(sample.layers);
  const wanted = layers.map((layer) => [layer.picture, options.reducedDecode ? allowedShrink(layer) : 1] as const);
  // A broken file fails whatever the crop, even one that shows none of it.
  if (!layers.some(({ picture }) => picture === source.picture)) wanted.push([source.picture, 1]);
  // All settle first, so that which error is reported does not depend on timing.
  const results = await Promise.allSettled(
    wanted.map(([picture, shrink]) => decode(picture, { shrink, cache: options.cache })),
  );
  const decoded = results.map((result, i) => {
    const [picture] = wanted[i];
    if (result.status === 'rejected') {
      throw locateError(result.reason, { stage: 'decode', ...(layers[i]?.origin ?? placeOf(sample)) });
    }
    if (result.value.warnings.length > 0 && !warnedOf.has(picture)) {
      warnedOf.add(picture);
      for (const { code, message } of result.value.warnings) warn(context.tally, code, message);
    }
    return result.value;
  });
  return new Map(layers.map((layer, i) => [layer, decoded[i]]));
}

/** Decodes all that a sample shows, ahead of rendering, and rejects if any of it is broken. */
export async function decodeSample(sample: Sample, options: DecodeSampleOptions = {}): Promise<void> {
  await decodeLayers(sample, options);
}
