import { collator, skipEmpty } from '@maskline/collate';
import { type BatchHook, definePipeline, expectOneOf, type PipelineDefinition, type Transform } from '@maskline/core';
import { canonicalCollate, canonicalOptions, type CollateRecord } from './canonical.js';
import type { RecipeName } from './names.js';
import { COMMON_DEFAULTS, type CommonOptions } from './common-options.js';
import { masksWherePresent } from './masks-where-present.js';
import { normalizeSteps } from './normalization.js';
import { VERSION_1_HASHES } from './version-1-hashes.js';

interface RecipeParts<Options> {
  readonly name: RecipeName;
  /** Raising it refuses every checkpoint of the recipe. Put new behaviour behind an option instead. */
  readonly version: number;
  readonly summary: string;
  /** The recipe's own options. */
  readonly defaults: Options;
  /** Where its defaults differ from the common ones. */
  readonly common?: Partial<CommonOptions>;
  /** Its default `masks` keeps the masks that there are, and asks for none. */
  readonly masksAreOptional?: boolean;
  train(options: Options): readonly Transform[];
  evaluate(options: Options): readonly Transform[];
  hooks?(options: Options): readonly BatchHook[];
  /** One spelling for those of its options that have several, beyond what `canonicalOptions` knows. */
  canonical?(options: Options, collate: CollateRecord): Partial<Options>;
}

export interface Recipe extends PipelineDefinition {
  /** With its name, what checkpoints know it by. */
  readonly version: number;
  readonly summary: string;
  /** Every option that it takes. */
  readonly defaults: Readonly<Record<string, unknown>>;
}

/** A pipeline with declared defaults, an evaluation form and the common options. */
export function defineRecipe<Options extends object>(parts: RecipeParts<Options>): Recipe {
  const { name, version, summary } = parts;
  const defaults = { ...parts.defaults, ...COMMON_DEFAULTS, ...parts.common };
  const definition = definePipeline<Record<string, unknown>>(
    (options, { evaluation }) => {
      const own = pick(parts.defaults, options);
      const { normalize, skipEmpty: skips, dtype, canvas, ...output } = pick(COMMON_DEFAULTS, options);
      expectOneOf('recipe', 'skipEmpty', skips, [true, false]);
      // Both forms are made, so that a wrong option is refused whichever one runs.
      const [training, evaluating] = [parts.train(own), parts.evaluate(own)];
      const steps = [
        ...(evaluation ? evaluating : training),
        ...(skips ? [skipEmpty()] : []),
        ...normalizeSteps(normalize),
      ];
      const collate = collator({
        ...output,
        dtype: dtype ?? undefined,
        size: canvas ?? undefined,
        // Bytes cannot hold normalised values, so the statistics go to the consumer in the batch's format.
        deferNormalization: output.deferNormalization || dtype === 'uint8',
        hooks: parts.hooks?.(own),
      });
      const unasked = parts.masksAreOptional && output.masks === defaults.masks;
      return { transforms: inSequence(steps), collate: unasked ? masksWherePresent(collate) : collate };
    },
    {
      ...{ name: `maskline/${name}`, version, defaults },
      formerly: version === 1 && VERSION_1_HASHES[name] ? [VERSION_1_HASHES[name]] : [],
      canonical: ({ options, collate }) => ({
        options: canonicalOptions({ ...options, ...parts.canonical?.(options as Options, collate) }),
        collate: canonicalCollate(collate, options.normalize !== 'none'),
      }),
    },
  );
  return Object.assign(definition, { version, summary, defaults });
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

/** Reads only the keys of `shape`, so that `definePipeline` can refuse the others. */
function pick<Options extends object>(shape: Options, options: Record<string, unknown>): Options {
  return Object.fromEntries(Object.keys(shape).map((key) => [key, options[key]])) as Options;
}
