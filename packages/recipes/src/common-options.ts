import { COLLATOR_DEFAULTS, type CollatorOptions } from '@maskline/collate';
import type { SizeOption } from '@maskline/core';
import type { NormalizationChoice } from './normalization.js';

/** The collator's options, as a recipe takes them. `null` is "worked out from the rest": JSON has no `undefined`. */
interface OutputOptions extends Required<Omit<CollatorOptions, 'size' | 'dtype' | 'hooks'>> {
  readonly dtype: 'float32' | 'uint8' | null;
  /** The collator's fixed `size`. */
  readonly canvas: SizeOption | null;
}

/** What every recipe takes. */
export interface CommonOptions extends OutputOptions {
  readonly normalize: NormalizationChoice;
  readonly skipEmpty: boolean;
}

// Hooks are functions, which options cannot hold.
export const OUTPUT_DEFAULTS = Object.fromEntries(
  Object.entries(COLLATOR_DEFAULTS)
    .filter(([key]) => key !== 'hooks')
    .map(([key, value]) => [key === 'size' ? 'canvas' : key, value ?? null]),
) as OutputOptions;

/** The options that every recipe takes, at the defaults that hold unless a recipe has its own. */
export const COMMON_DEFAULTS: CommonOptions = { normalize: 'imagenet', skipEmpty: false, ...OUTPUT_DEFAULTS };
