// The pipelines that the page may choose from: the recipes, and the one that the command line names.
import { isDeepStrictEqual } from 'node:util';
import { badOption, type Pipeline } from '@maskline/core';
import type { OpenDataset } from '@maskline/datasets';
import { loadPipeline } from '@maskline/loader/engine';
import { COMMON_DEFAULTS, loadRecipe, RECIPE_NAMES } from '@maskline/recipes';
import type { PipelineFlags } from '../commands/pipeline-flags.js';
import { jsonOrText } from '../commands/values.js';
import { shellWord } from '../languages/flags.js';
import { DEFAULT_RECIPE, resolvePipeline } from '../resolve-pipeline.js';
import type { About, Options } from './protocol.js';
import type { Query } from './query.js';

export interface Choice {
  /** A recipe or a file, as the flags name it. */
  readonly source: Pick<PipelineFlags, 'recipe' | 'pipeline'>;
  readonly options: Options;
  readonly evaluation: boolean;
  readonly seed: number;
}

export async function offerPipelines(
  flags: PipelineFlags,
): Promise<Pick<About, 'pipelines' | 'commonOptions' | 'start'>> {
  const { pipeline, recipe = DEFAULT_RECIPE, set = {}, seed } = flags;
  const recipes = await Promise.all(
    RECIPE_NAMES.map(async (name) => {
      const { summary, defaults } = await loadRecipe(name);
      return { name, summary, defaults };
    }),
  );
  return {
    pipelines: [...(pipeline === undefined ? [] : [{ name: '', summary: pipeline, defaults: {} }]), ...recipes],
    commonOptions: Object.keys(COMMON_DEFAULTS),
    start: { recipe: pipeline === undefined ? recipe : '', set, eval: flags.eval ?? false, seed },
  };
}

const isPlain = (value: unknown): boolean =>
  Array.isArray(value) ? value.every(isPlain) : value === null || ['number', 'boolean'].includes(typeof value);

export function chosenPipeline(query: Query, { pipeline, set = {} }: PipelineFlags): Choice {
  const recipe = query.get('recipe') ?? '';
  const options = query.object('set');
  const isOwn = recipe === '' && pipeline !== undefined;
  // No recipe has an option that is a path, but in a user's module any text could be one.
  for (const [name, value] of Object.entries(isOwn ? options : {})) {
    if (isPlain(value) || isDeepStrictEqual(value, set[name])) continue;
    throw badOption('page', name, 'numbers, true or false; give your own pipeline text with --set', value);
  }
  const seed = query.integer('seed', 0, Number.MAX_SAFE_INTEGER, 0);
  return { source: isOwn ? { pipeline } : { recipe }, options, evaluation: query.get('eval') === '1', seed };
}

export function buildPipeline({ source, options, evaluation }: Choice, dataset: OpenDataset): Promise<Pipeline> {
  return loadPipeline({ pipeline: resolvePipeline(source), options, collate: {}, evaluation }, dataset);
}

/** The `run` that loads what the page shows. `dataWords` are the dataset and its options, as they were typed. */
export function commandOf({ source, options, evaluation, seed }: Choice, dataWords: readonly string[]): string {
  const settings = Object.entries(options).map(
    ([name, value]) =>
      `${name}=${typeof value === 'string' && jsonOrText(value) === value ? value : JSON.stringify(value)}`,
  );
  const words = [
    ...['maskline', 'run', ...dataWords],
    ...Object.entries(source).flatMap(([flag, value]) => [`--${flag}`, value]),
    ...(settings.length > 0 ? ['--set', ...settings] : []),
    ...(evaluation ? ['--eval'] : []),
    ...(seed === 0 ? [] : ['--seed', String(seed)]),
  ];
  return words.map(shellWord).join(' ');
}
