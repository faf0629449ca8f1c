import { expectOneOf } from '@maskline/core';
import type { Recipe } from './define-recipe.js';
import { RECIPE_NAMES, type RecipeName } from './names.js';

/** Spelled out, so that a bundler finds them. */
const MODULES: Record<RecipeName, () => Promise<unknown>> = {
  identity: () => import('./identity.js'),
  'mask-rcnn': () => import('./mask-rcnn.js'),
  lsj: () => import('./lsj.js'),
  yolact: () => import('./yolact.js'),
  retinanet: () => import('./retinanet.js'),
  'multi-crop': () => import('./multi-crop.js'),
  ssd: () => import('./ssd.js'),
  detr: () => import('./detr.js'),
  yolo: () => import('./yolo.js'),
  'rt-detr': () => import('./rt-detr.js'),
  semantic: () => import('./semantic.js'),
};

/** The module of a built-in recipe, to give `createLoader` as its `pipeline`. */
export function recipeUrl(name: RecipeName): URL {
  expectOneOf('maskline', 'recipe', name, RECIPE_NAMES);
  // Given the template itself, Vite would ship every file that fits it.
  const file = `./${name}.js`;
  return new URL(file, import.meta.url);
}

/** A built-in recipe itself, to build on or to read its defaults. */
export async function loadRecipe(name: RecipeName): Promise<Recipe> {
  expectOneOf('maskline', 'recipe', name, RECIPE_NAMES);
  return ((await MODULES[name]()) as { default: Recipe }).default;
}
