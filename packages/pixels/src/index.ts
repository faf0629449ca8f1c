export * from './decode/index.js';
export { gaussianBlur } from './render/blur.js';
export type { GaussianBlurOptions } from './render/blur.js';
export { decodeSample, mapPixels, render, renderInto } from './render/render.js';
export type { DecodeSampleOptions } from './render/render.js';
export type { RenderForm } from './render/rendition.js';
export type { RenderTarget } from './render/strips.js';
