// What each built-in takes for an option that is left out, so that a checkpoint takes the two spellings for one run.
// Nothing is built from these. A released default never changes, so entries are only added.
import type { StepData } from '@maskline/core';
import type { Options } from './step.js';

/** Some depend on the options that are given. */
type Defaults = Options | ((given: Options) => Options);

const ALWAYS = { probability: 1 };
const HALF = { probability: 0.5 };
const VISIBLE = { minVisibility: 0 };
const CUT = { ifSmaller: 'pad', fill: 0, ...VISIBLE };
const SMOOTH = { antialias: true };
const MIX = { partner: [], partners: 'dataset' };
const PATCH = { fill: 0, labels: 'cut', lowerVisibility: false };
const SMALL_WINDOW = { size: [3, 7], ...ALWAYS };
const SSD_COLORS = { brightness: [0.875, 1.125], contrast: [0.5, 1.5], saturation: [0.5, 1.5], hue: [-0.05, 0.05] };
const MATCHING = { positiveIou: 0.5, crowdOverlap: 0.5 };
const RETINA_NET_STRIDES = [8, 16, 32, 64, 128];

// prettier-ignore
const DEFAULTS = new Map<string, Defaults>(Object.entries<Defaults>({
  affine: {
    rotate: [0, 0], shearX: [0, 0], shearY: [0, 0], translateX: [0, 0], translateY: [0, 0], scale: [1, 1], fill: 0,
    ...SMOOTH, ...VISIBLE,
  },
  blur: { sigma: [0.1, 2], ...ALWAYS },
  boxBlur: SMALL_WINDOW,
  boxSafeCrop: { erosion: 0, ...VISIBLE },
  brightness: { range: SSD_COLORS.brightness },
  brightnessContrast: {
    brightness: [-0.2, 0.2], contrast: [0.8, 1.2], relativeTo: 'white', avoidClipping: false, ...ALWAYS,
  },
  centerCrop: CUT,
  clahe: { clipLimit: [1, 4], columns: 8, rows: 8, ...ALWAYS },
  classRatioCrop: { maxShare: 0.75, trials: 10, ...CUT },
  colorJitter: { brightness: 0, contrast: 0, saturation: 0, hue: 0 },
  contrast: { range: SSD_COLORS.contrast },
  copyPaste: ({ source = 'partner' }) => ({ source, share: 0.5, ...VISIBLE, ...(source === 'partner' && MIX) }),
  crop: ({ position }) => ({ ...(position === undefined && { left: 0, top: 0 }), ...CUT }),
  cutmix: MIX,
  erase: { area: [0.02, 0.33], ratio: [0.3, 3.3], ...PATCH, ...HALF },
  eraseHoles: { count: [1, 2], width: [0.1, 0.2], height: [0.1, 0.2], unit: 'share', ...PATCH, ...ALWAYS },
  filterBoxes: { minSide: 0, minArea: 0, ...VISIBLE },
  fiveCrop: CUT,
  flip: HALF,
  flipVertical: HALF,
  gamma: { range: [0.8, 1.2], ...ALWAYS },
  gaussianNoise: { sigma: [5, 15], mean: [0, 0], perChannel: true, resolution: 1, ...ALWAYS },
  grayscale: ALWAYS,
  hsvGains: { hue: 0.015, saturation: 0.7, value: 0.4 },
  hsvShifts: { hue: [-0.1, 0.1], saturation: [-0.12, 0.12], value: [-0.08, 0.08], ...ALWAYS },
  hue: { range: SSD_COLORS.hue },
  inEpochs: { start: 0 },
  instanceCrop: { rarity: 0, jitter: 1, ifNone: 'random', ...CUT },
  iouCrop: {
    thresholds: [0, 0.1, 0.3, 0.5, 0.7, 0.9, 1], relativeRange: [0.3, 1], aspectRange: [0.5, 2], trials: 40, ...VISIBLE,
  },
  letterbox: { enlarge: true, center: true, fill: 114, ...SMOOTH },
  medianBlur: SMALL_WINDOW,
  mixup: { alpha: 32, ...MIX },
  mosaic: { centerRange: [0.25, 0.75], fill: 114, ...SMOOTH, ...MIX },
  motionBlur: { angle: [0, 360], bias: [-1, 1], shift: [-0.5, 0.5], ...SMALL_WINDOW },
  multiCrop: CUT,
  normalize: { order: 'rgb', allowUnusual: false },
  pad: { center: false, fill: 0 },
  perspective: { scale: [0.05, 0.1], keepSize: true, fitOutput: false, fill: 0, ...HALF },
  photometricDistort: ({ convention = 'torchvision' }) => ({
    convention, ...SSD_COLORS, shuffleChannels: true, ...HALF,
    ...(convention === 'yolact' && { brightness: [-32, 32], shuffleChannels: false }),
  }),
  quarterTurn: { turns: [0, 1, 2, 3] },
  randomCrop: CUT,
  randomResizedCrop: { areaRange: [0.08, 1], aspectRange: [3 / 4, 4 / 3], ...SMOOTH, ...VISIBLE },
  recompress: { quality: [50, 95], format: 'jpeg', ...ALWAYS },
  resize: SMOOTH,
  resizePerBatch: SMOOTH,
  resizeShortestEdge: { rounding: 'detectron2', ...SMOOTH },
  retinaNetTargets: ({ convention, strides = RETINA_NET_STRIDES, positiveIou = MATCHING.positiveIou }) => ({
    strides, sizes: (strides as number[]).map((stride) => 4 * stride),
    scales: [1, 2 ** (1 / 3), 2 ** (2 / 3)], ratios: [0.5, 1, 2],
    ...MATCHING, negativeIou: Math.min(0.4, positiveIou as number),
    weights: convention === 'keras-cv' ? [10, 10, 5, 5] : [1, 1, 1, 1],
  }),
  saturation: { range: SSD_COLORS.saturation },
  scaleJitter: { range: [0.1, 2], rounding: 'detectron2', ...SMOOTH },
  sharpen: { amount: [0.2, 0.5], method: 'kernel', lightness: [0.5, 1], size: 5, sigma: 1, ...ALWAYS },
  ssdTargets: ({ grids, positiveIou = MATCHING.positiveIou }) => ({
    ratios: [[2], [2, 3], [2, 3], [2, 3], [2], [2]], scales: [0.07, 0.15, 0.33, 0.51, 0.69, 0.87, 1.05], clip: true,
    ...(grids === undefined && { strides: [8, 16, 32, 64, 100, 300] }),
    ...MATCHING, negativeIou: positiveIou, weights: [10, 10, 5, 5],
  }),
  tenCrop: CUT,
  tiles: { overlap: 0, ...CUT },
  zoomOut: { range: [1, 4], fill: 0, ...HALF },
}));

export function defaultsOf(step: StepData): Options {
  const defaults = DEFAULTS.get(step.use) ?? {};
  return typeof defaults === 'function' ? defaults(step) : defaults;
}
