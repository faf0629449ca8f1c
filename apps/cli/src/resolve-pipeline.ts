import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { badOption, MasklineError } from '@maskline/core';
import { type RecipeName, recipeUrl } from '@maskline/recipes';

export const DEFAULT_RECIPE: RecipeName = 'lsj';

export interface PipelineChoice {
  readonly recipe?: string;
  /** The path of a pipeline's JSON, or of a module whose default export is one. */
  readonly pipeline?: string;
}

/** The URL of the chosen recipe or pipeline file. */
export function resolvePipeline({ recipe, pipeline }: PipelineChoice, fallback = DEFAULT_RECIPE): URL {
  if (pipeline === undefined) return recipeUrl((recipe ?? fallback) as RecipeName);
  if (recipe !== undefined) {
    throw new MasklineError('BAD_OPTION', 'give a recipe or a pipeline file, not both', { kind: 'usage' });
  }
  if (!existsSync(pipeline)) throw badOption('maskline', 'pipeline', 'a file that exists', resolve(pipeline));
  return pathToFileURL(pipeline);
}
