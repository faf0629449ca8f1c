export { writeBatchFile } from './batch-file.js';
export { type RecipeName, recipeUrl } from './recipes/catalog.js';
