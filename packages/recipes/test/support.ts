import { fileURLToPath } from 'node:url';
import { openDataset } from '@maskline/datasets';
import { createLoader, type LoaderOptions } from '@maskline/loader';
import { type RecipeName, recipeUrl } from '@maskline/recipes';

const data = (path: string) =>
  fileURLToPath(new URL(`../../../test/fixtures/release-42f7c8b/data/${path}`, import.meta.url));

/** Eight small images, with polygons, runs, a crowd and an image without instances. */
export const dataset = await openDataset(data('coco.json'), { images: data('yolo/images') });

export const load = (recipe: RecipeName, settings: Partial<LoaderOptions> = {}) =>
  createLoader({ dataset, pipeline: recipeUrl(recipe), batchSize: 1, workers: 0, prefetch: 0, ...settings });
