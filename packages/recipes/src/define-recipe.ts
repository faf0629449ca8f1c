import { collator, COLLATOR_DEFAULTS, type CollatorOptions, skipEmpty } from '@maskline/collate';
import { definePipeline, expectOneOf, type PipelineData, type PipelineDefinition } from '@maskline/core';
import { canonicalCollate, canonicalOptions, type CollateRecord } from './canonical.js';
import type { RecipeName } from './names.js';
import { COMMON_DEFAULTS, type CommonOptions } from './common-options.js';
import { masksWherePresent } from './masks-where-present.js';
import { normalizeSteps } from './normalization.js';
import { HEADER, type Step, step, toData, toHooks, toTransform, withoutNulls } from './steps/step.js';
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
  train(options: Options): readonly Step[];
  evaluate(options: Options): readonly Step[];
  hooks?(options: Options): readonly Step[];
  /** One spelling for those of its options that have several, beyond what `canonicalOptions` knows. */
  canonical?(options: Options, collate: CollateRecord): Partial<Options>;
}

export interface Recipe<Defaults = Readonly<Record<string, unknown>>> extends PipelineDefinition {
  /** With its name, what checkpoints know it by. */
  readonly version: number;
  readonly summary: string;
  /** Every option that it takes. */
  readonly defaults: Defaults;
  /** The pipeline as data that gives the same batches as the recipe with these options. */
  steps(options?: Readonly<Record<string, unknown>>): PipelineData;
}

/** A recipe at one setting of its options. */
interface Plan extends Record<'train' | 'evaluate' | 'hooks', readonly Step[]> {
  readonly output: CollatorOptions;
}

function planOf<Options extends object>(parts: RecipeParts<Options>, options: Record<string, unknown>): Plan {
  const own = pick(parts.defaults, options);
  const { normalize, skipEmpty: skips, dtype, canvas, ...output } = pick(COMMON_DEFAULTS, options);
  const last = [...stepIf('skipEmpty', skips, step(skipEmpty)), ...normalizeSteps(normalize)];
  return {
    train: [...parts.train(own), ...last],
    evaluate: [...parts.evaluate(own), ...last],
    hooks: parts.hooks?.(own) ?? [],
    output: {
      ...output,
      dtype: dtype ?? undefined,
      size: canvas ?? undefined,
      // Bytes cannot hold normalised values, so the statistics go to the consumer in the batch's format.
      deferNormalization: output.deferNormalization || dtype === 'uint8',
    },
  };
}

function asData({ train, evaluate, hooks, output }: Plan): PipelineData {
  const changed = Object.entries(output).filter(
    ([key, value]) => value !== undefined && value !== COLLATOR_DEFAULTS[key as keyof CollatorOptions],
  );
  const collate = { ...Object.fromEntries(changed), ...(hooks.length > 0 && { hooks: toData(hooks) }) };
  // A copy, so that editing it cannot reach the recipe's defaults.
  return structuredClone({ ...HEADER, train: toData(train), eval: toData(evaluate), collate });
}

/** A pipeline with declared defaults, an evaluation form and the common options. */
export function defineRecipe<Options extends object>(parts: RecipeParts<Options>): Recipe<Options> {
  const { name, version, summary } = parts;
  const defaults = { ...parts.defaults, ...COMMON_DEFAULTS, ...parts.common };
  const definition = definePipeline<Record<string, unknown>>(
    (options, { evaluation }) => {
      const { train, evaluate, hooks, output } = planOf(parts, options);
      // Both forms are made, so that a wrong option is refused whichever one runs.
      const [training, evaluating] = [toTransform(train), toTransform(evaluate)];
      const collate = collator({ ...output, hooks: toHooks(hooks) });
      const unasked = parts.masksAreOptional && output.masks === defaults.masks;
      return {
        transforms: evaluation ? evaluating : training,
        collate: unasked ? masksWherePresent(collate) : collate,
      };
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
  const steps = (options: Readonly<Record<string, unknown>> = {}): PipelineData => {
    // Refuses wrong options.
    definition(options);
    return asData(planOf(parts, { ...defaults, ...withoutNulls(options) }));
  };
  return Object.assign(definition, { version, summary, defaults, steps });
}

/** The step if an option turns it on, else nothing. */
export function stepIf(option: string, value: unknown, optional: Step): Step[] {
  expectOneOf('recipe', option, value, [true, false]);
  return value ? [optional] : [];
}

/** Reads only the keys of `shape`, so that `definePipeline` can refuse the others. */
function pick<Options extends object>(shape: Options, options: Record<string, unknown>): Options {
  return Object.fromEntries(Object.keys(shape).map((key) => [key, options[key]])) as Options;
}
