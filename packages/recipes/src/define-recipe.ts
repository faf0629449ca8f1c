import { collator, type CollatorOptions, skipEmpty } from '@maskline/collate';
import { type BatchHook, definePipeline, expectOneOf, type PipelineDefinition } from '@maskline/core';
import type { SizeOption, Transform } from '@maskline/core';
import { type NormalizationChoice, normalizeSteps } from './normalization.js';

/** What every recipe takes. `null` stands for "worked out from the rest", since JSON has no `undefined`. */
export interface CommonOptions extends Required<Omit<CollatorOptions, 'size' | 'dtype' | 'hooks'>> {
  readonly normalize: NormalizationChoice;
  readonly skipEmpty: boolean;
  readonly dtype: 'float32' | 'uint8' | null;
  /** The collator's fixed `size`. */
  readonly canvas: SizeOption | null;
}

export const COMMON_DEFAULTS: CommonOptions = {
  normalize: 'imagenet',
  skipEmpty: false,
  dtype: null,
  deferNormalization: false,
  layout: 'chw',
  stride: 1,
  canvas: null,
  boxes: 'xyxy',
  labels: 'index',
  crowds: 'keep',
  masks: 'none',
  maskStride: 1,
  groupByAspect: false,
  maxBytes: 2 ** 31,
  reducedDecode: false,
  cacheBytes: 0,
};

interface RecipeParts<Options> {
  readonly summary: string;
  /** The recipe's own options. */
  readonly defaults: Options;
  /** Where its defaults differ from the common ones. */
  readonly common?: Partial<CommonOptions>;
  train(options: Options): readonly Transform[];
  evaluate(options: Options): readonly Transform[];
  hooks?(options: Options): readonly BatchHook[];
}

export interface Recipe extends PipelineDefinition {
  readonly summary: string;
  /** Every option that it takes. */
  readonly defaults: Readonly<Record<string, unknown>>;
}

/** A pipeline with declared defaults, an evaluation form and the common options. */
export function defineRecipe<Options extends object>(parts: RecipeParts<Options>): Recipe {
  const commonDefaults = { ...COMMON_DEFAULTS, ...parts.common };
  const definition = definePipeline<Record<string, unknown>>((given, { evaluation }) => {
    const own = withDefaults(parts.defaults, given);
    const { normalize, skipEmpty: skips, dtype, canvas, ...output } = withDefaults(commonDefaults, given);
    expectOneOf('recipe', 'skipEmpty', skips, [true, false]);
    // Both forms are made, so that a wrong option is refused whichever one runs.
    const [training, evaluating] = [parts.train(own), parts.evaluate(own)];
    const steps = [
      ...(evaluation ? evaluating : training),
      ...(skips ? [skipEmpty()] : []),
      ...normalizeSteps(normalize),
    ];
    return {
      transforms: inSequence(steps),
      collate: collator({
        ...output,
        dtype: dtype ?? undefined,
        size: canvas ?? undefined,
        // Bytes cannot hold normalised values, so the statistics go to the consumer in the batch's format.
        deferNormalization: output.deferNormalization || dtype === 'uint8',
        hooks: parts.hooks?.(own),
      }),
    };
  });
  return Object.assign(definition, { summary: parts.summary, defaults: { ...parts.defaults, ...commonDefaults } });
}

export const inSequence =
  (steps: readonly Transform[]): Transform =>
  (samples) =>
    steps.reduce((stream, step) => step(stream), samples);

/** The step if an option turns it on, else nothing. */
export function stepIf(option: string, value: unknown, step: Transform): Transform[] {
  expectOneOf('recipe', option, value, [true, false]);
  return value ? [step] : [];
}

function withDefaults<Options extends object>(defaults: Options, given: Record<string, unknown>): Options {
  const entries = Object.entries(defaults).map(([key, fallback]): unknown[] => [key, given[key] ?? fallback]);
  return Object.fromEntries(entries as [string, unknown][]) as Options;
}
