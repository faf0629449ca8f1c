import { expectOneOf } from '@maskline/core';
import type { Recipe } from './define-recipe.js';

export const RECIPE_NAMES = [
  'identity',
  'mask-rcnn',
  'lsj',
  'yolact',
  'retinanet',
  'multi-crop',
  'ssd',
  'detr',
  'yolo',
] as const;

export type RecipeName = (typeof RECIPE_NAMES)[number];

/** The module of a built-in recipe, to give `createLoader` as its `pipeline`. */
export function recipeUrl(name: RecipeName): URL {
  expectOneOf('maskline', 'recipe', name, RECIPE_NAMES);
  return new URL(`./${name}.js`, import.meta.url);
}

/** A built-in recipe itself, to build on or to read its defaults. */
export async function loadRecipe(name: RecipeName): Promise<Recipe> {
  return ((await import(recipeUrl(name).href)) as { default: Recipe }).default;
}
