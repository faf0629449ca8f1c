import { count, type Layer, locateError, type PictureLayer, placeOf, type Sample, warn } from '@maskline/core';
import { borrow, borrowNow, type Loan } from '../decode/decode.js';
import type { DecodeCache, Decoded } from '../decode/index.js';

export interface DecodeSampleOptions {
  /** Decodes a JPEG at a half, a quarter or an eighth where it is shrunk at least that much. Pixels differ slightly. */
  readonly reducedDecode?: boolean;
  readonly cache?: DecodeCache;
}

function pictureLayers(layers: readonly Layer[], found: PictureLayer[] = []): PictureLayer[] {
  for (const layer of layers) {
    if (layer.kind === 'group') pictureLayers(layer.layers, found);
    else if (layer.kind === 'picture') found.push(layer);
  }
  return found;
}

function allowedShrink({ matrix: m }: PictureLayer): 1 | 2 | 4 | 8 {
  const scale = Math.max(Math.hypot(m[0], m[3]), Math.hypot(m[1], m[4]));
  return ([8, 4, 2] as const).find((shrink) => scale * shrink <= 1) ?? 1;
}

interface LayerPixels {
  readonly decoded: ReadonlyMap<PictureLayer, Decoded>;
  readonly giveBack: (finished: boolean) => void;
}

/** The pixels of each picture layer. Decodes are remembered, and a second call needs no promise. */
export function decodeLayers(sample: Sample, options: DecodeSampleOptions): LayerPixels | Promise<LayerPixels> {
  const { source } = sample;
  const layers = pictureLayers(sample.layers);
  const wanted = layers.map((layer) => [layer.picture, options.reducedDecode ? allowedShrink(layer) : 1] as const);
  // A broken file fails whatever the crop, even one that shows none of it.
  if (!layers.some(({ picture }) => picture === source.picture)) wanted.push([source.picture, 1]);
  const loans = wanted.map(([picture, shrink]) => borrowNow(picture, shrink) ?? borrow(picture, shrink, options.cache));
  if (loans.every((loan): loan is Loan => !(loan instanceof Promise))) return layerPixels(layers, loans);
  // All settle first, so that which error is reported does not depend on timing.
  const settled = Promise.allSettled(loans.map((loan) => Promise.resolve(loan)));
  return settled.then((results) => layerPixels(layers, accountFor(results, layers, sample)));
}

/** Throws the first error, or counts the time and the warnings of each new decode. */
function accountFor(results: PromiseSettledResult<Loan>[], layers: readonly PictureLayer[], sample: Sample): Loan[] {
  const { tally } = sample.context;
  const loans = results.map((result, i) => {
    if (result.status === 'fulfilled') return result.value;
    throw locateError(result.reason, { stage: 'decode', ...(layers[i]?.origin ?? placeOf(sample)) });
  });
  for (const { decoded, milliseconds } of loans) {
    if (milliseconds === undefined) continue;
    count(tally.milliseconds, 'decode', milliseconds);
    for (const { code, message } of decoded.warnings) warn(tally, code, message);
  }
  return loans;
}

function layerPixels(layers: readonly PictureLayer[], loans: Loan[]): LayerPixels {
  return {
    decoded: new Map(layers.map((layer, i) => [layer, loans[i].decoded])),
    giveBack: (finished) => loans.splice(0).forEach((loan) => loan.giveBack(finished)),
  };
}

/**
 * Decodes all that a sample shows, ahead of rendering, and rejects if any of it is broken.
 * Calling the result after rendering lets later decodes reuse the memory; a later render may then decode again.
 */
export async function decodeSample(sample: Sample, options: DecodeSampleOptions = {}): Promise<() => void> {
  const { giveBack } = await decodeLayers(sample, options);
  return () => giveBack(true);
}
