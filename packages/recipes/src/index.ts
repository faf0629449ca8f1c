export { loadRecipe, RECIPE_NAMES, type RecipeName, recipeUrl } from './catalog.js';
export { COMMON_DEFAULTS } from './common-options.js';
export type { Recipe } from './define-recipe.js';
