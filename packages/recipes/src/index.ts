export { loadRecipe, RECIPE_NAMES, type RecipeName, recipeUrl } from './catalog.js';
export { COMMON_DEFAULTS } from './define-recipe.js';
