export * from './decode/index.js';
export { gaussianBlur } from './render/blur.js';
export type { GaussianBlurOptions } from './render/blur.js';
export { mapPixels, render, renderInto } from './render/render.js';
export { decodeSample } from './render/sample-pixels.js';
export type { DecodeSampleOptions } from './render/sample-pixels.js';
export type { RenderTarget } from './render/strips.js';
