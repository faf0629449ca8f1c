export { loadRecipe, recipeUrl } from './catalog.js';
export { RECIPE_NAMES, type RecipeName } from './names.js';
export { COMMON_DEFAULTS } from './common-options.js';
export type { RecipeOptions } from './recipe-options.js';
export type { Recipe } from './define-recipe.js';
