import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { badOption, MasklineError, type PipelineData } from '@maskline/core';
import { type RecipeName, recipeUrl } from '@maskline/recipes';

export const DEFAULT_RECIPE: RecipeName = 'lsj';

export interface PipelineChoice<Data extends PipelineData = never> {
  readonly recipe?: string;
  /** The path of a pipeline's JSON, or of a module whose default export is one; or the data itself. */
  readonly pipeline?: string | Data;
}

/** The URL of the chosen recipe or pipeline file. Data is left as it is. */
export function resolvePipeline<Data extends PipelineData = never>(
  { recipe, pipeline }: PipelineChoice<Data>,
  fallback = DEFAULT_RECIPE,
): URL | NoInfer<Data> {
  if (pipeline === undefined) return recipeUrl((recipe ?? fallback) as RecipeName);
  if (recipe !== undefined) {
    throw new MasklineError('BAD_OPTION', 'give a recipe or a pipeline file, not both', { kind: 'usage' });
  }
  if (typeof pipeline !== 'string') return pipeline;
  if (!existsSync(pipeline)) throw badOption('maskline', 'pipeline', 'a file that exists', resolve(pipeline));
  return pathToFileURL(pipeline);
}
