import { expectOneOf } from '@maskline/core';
import type { Recipe } from './define-recipe.js';
import { RECIPE_NAMES, type RecipeName } from './names.js';

/** The module of a built-in recipe, to give `createLoader` as its `pipeline`. */
export function recipeUrl(name: RecipeName): URL {
  expectOneOf('maskline', 'recipe', name, RECIPE_NAMES);
  return new URL(`./${name}.js`, import.meta.url);
}

/** A built-in recipe itself, to build on or to read its defaults. */
export async function loadRecipe(name: RecipeName): Promise<Recipe> {
  return ((await import(recipeUrl(name).href)) as { default: Recipe }).default;
}
