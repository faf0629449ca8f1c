export { brightness, contrast, hue, type RangeOptions, saturation } from './adjustments.js';
export { blur, type BlurOptions } from './blur.js';
export { colorJitter, type ColorJitterOptions } from './color-jitter.js';
export { erase, type EraseOptions } from './erase.js';
export { grayscale, type GrayscaleOptions } from './grayscale.js';
export { hsvGains, type HsvGainsOptions } from './hsv-gains.js';
export { photometricDistort, type PhotometricDistortOptions } from './photometric-distort.js';
