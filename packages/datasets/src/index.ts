export { checkDataset } from './check/check.js';
export type { CheckOptions } from './check/check.js';
export type { CheckReport } from './check/report.js';
export { fromImages } from './from-images.js';
export type { FromImagesOptions, ImageInput } from './from-images.js';
export { openCoco, openDataset, openImageFolder } from './open.js';
export type { DatasetFormat, DatasetOptions } from './options.js';
export type { OpenDataset } from './store/dataset.js';
