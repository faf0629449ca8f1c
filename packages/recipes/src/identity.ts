import { defineRecipe } from './define-recipe.js';

export default defineRecipe({
  name: 'identity',
  version: 1,
  summary: 'Images and labels as they are: uint8, with masks as runs',
  defaults: {},
  common: { normalize: 'none', masks: 'rle' },
  masksAreOptional: true,
  train: () => [],
  evaluate: () => [],
});
