export { writeBatchFile } from './batch-file.js';
export { type RecipeName, recipeUrl } from '@maskline/recipes';
