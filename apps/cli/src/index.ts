export { writeBatchFile } from './batch-file.js';
export { type RecipeName, type RecipeOptions, recipeUrl } from '@maskline/recipes';
