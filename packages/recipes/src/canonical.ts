// One spelling for settings that give the same batches, so that checkpoints can be compared.
import type { Anchors } from '@maskline/anchor-targets';
import { isMasklineError, type Size, type SizeOption, toSize } from '@maskline/core';
import { dequal } from 'dequal';
import { OUTPUT_DEFAULTS } from './common-options.js';
import { canonicalNormalization, type NormalizationChoice } from './normalization.js';

/** A collator's `options`. */
export type CollateRecord = Readonly<Record<string, unknown>>;

/** One number stands for a square, for a list of only that size, and for a grey. */
function oneIfAlike(value: unknown): unknown {
  const parts: unknown[] = typeof value === 'object' && value !== null ? Object.values(value) : [value];
  return new Set(parts).size === 1 ? parts[0] : value;
}

const SPELLINGS = new Map<string, (value: unknown) => unknown>([
  ['size', oneIfAlike],
  ['sizeBeforeCrop', oneIfAlike],
  ['fill', oneIfAlike],
  ['normalize', (choice) => canonicalNormalization(choice as NormalizationChoice)],
]);

/** Checkpoints of pipelines that are data hold its results, so those may never change. */
export function respelled(options: Readonly<Record<string, unknown>>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(options).map(([key, value]) => [key, SPELLINGS.get(key)?.(value) ?? value]));
}

/** Leaves out what goes to the collator: a loader's `collate` may replace that, so the collator has the last word. */
export function canonicalOptions(options: Readonly<Record<string, unknown>>): Record<string, unknown> {
  const own = Object.entries(options).filter(([key]) => !Object.hasOwn(OUTPUT_DEFAULTS, key));
  return respelled(Object.fromEntries(own));
}

/** A collator learns from the samples whether they are normalised, but a recipe knows beforehand. */
export function canonicalCollate(collate: CollateRecord, normalizes: boolean): CollateRecord {
  const deferNormalization = normalizes && collate.deferNormalization;
  const dtype = collate.dtype ?? (normalizes && !deferNormalization ? 'float32' : 'uint8');
  return { ...collate, deferNormalization, dtype };
}

/** The canvas of a recipe whose samples all have one size. */
export function canvasOf(size: SizeOption, collate: CollateRecord): Size {
  const { width, height } = toSize('recipe', 'size', (collate.size as Size | undefined) ?? size);
  const stride = collate.stride as number;
  return { width: Math.ceil(width / stride) * stride, height: Math.ceil(height / stride) * stride };
}

/** Leaves out each option without which the anchors and their rules stay the same. Their defaults depend on each other. */
export function withoutAnchorDefaults<Options extends object>(
  options: Options,
  anchorsOf: (options: Options) => Anchors,
): Options {
  const effectOf = (tried: Options): unknown => {
    try {
      return anchorsOf(tried);
    } catch (error) {
      // Wrong options are equal to no others.
      if (isMasklineError(error)) return Symbol();
      throw error;
    }
  };
  const wanted = effectOf(options);
  return Object.keys(options)
    .sort()
    .reduce((kept, key) => {
      const fewer = Object.fromEntries(Object.entries(kept).filter(([other]) => other !== key)) as Options;
      return dequal(effectOf(fewer), wanted) ? fewer : kept;
    }, options);
}
