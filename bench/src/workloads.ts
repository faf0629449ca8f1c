import type { Job } from './job.js';

/** One process to measure. A `.py` script is in bench/peers, any other in bench/src/maskline. */
export interface Contender {
  readonly script: string;
  readonly job: Partial<Job>;
  /** Runs on one core, with one worker. */
  readonly pinned?: boolean;
  /** Contenders that differ only in this share one process, which is told it at each turn. */
  readonly variant?: string;
}

export interface Comparison {
  readonly workload: string;
  readonly ours: Contender;
  readonly against: string;
  readonly theirs: Contender;
  /** The ratio that we aim for. */
  readonly target?: number;
  /** Whether the chart shows it. */
  readonly charted?: boolean;
}

const PEERS = {
  torchvision: 'torchvision_loader.py',
  Albumentations: 'albumentations_loader.py',
  'tuned OpenCV': 'opencv_loader.py',
  'DALI (CPU)': 'dali_loader.py',
};

/** Ours, and its counterpart in Albumentations. */
const SINGLE_TRANSFORMS = {
  brightnessContrast: 'RandomBrightnessContrast',
  hsvShifts: 'HueSaturationValue',
  gamma: 'RandomGamma',
  gaussianNoise: 'GaussNoise',
  motionBlur: 'MotionBlur',
  boxBlur: 'Blur',
  medianBlur: 'MedianBlur',
  sharpen: 'Sharpen',
  clahe: 'CLAHE',
  recompress: 'ImageCompression',
  eraseHoles: 'CoarseDropout',
  perspective: 'Perspective',
};

export type SingleTransform = keyof typeof SINGLE_TRANSFORMS;

const loader = (job: Partial<Job>): Contender => ({ script: 'loader.js', job });
const dense = (geometry: string): Partial<Job> => ({ geometry, masks: 'dense' });

function beside(
  workload: string,
  job: Partial<Job>,
  targets: Partial<Record<keyof typeof PEERS, number>>,
): Comparison[] {
  return Object.entries(targets).map(([against, target]) => {
    const theirs = { script: PEERS[against as keyof typeof PEERS], job };
    return { workload, ours: loader(job), against, theirs, target, charted: true };
  });
}

/** Its small detector and its small segmenter, each at the largest of its scales, which is what its loader makes. */
const RF_DETR: Partial<Job>[] = [
  { geometry: 'rf-detr', masks: 'none', size: 672 },
  { geometry: 'rf-detr', masks: 'dense', size: 504 },
];

const large = { torchvision: 10, Albumentations: 10, 'tuned OpenCV': 5 };
const decodeAlone = { script: 'decode.js', job: {} };
const lean: Partial<Job> = { geometry: 'square', masks: 'rle', bytes: true };

export const COMPARISONS: readonly Comparison[] = [
  ...(['none', 'dense'] as const).map((masks) => ({
    workload: `yolo, ${masks === 'none' ? 'boxes' : 'masks'}`,
    ours: { script: 'maskline_yolo.py', job: { masks } },
    against: 'Ultralytics',
    theirs: { script: 'ultralytics_loader.py', job: { masks } },
    target: masks === 'none' ? 2.5 : 4,
    charted: true,
  })),
  ...beside('mask-rcnn, dense masks', dense('mask-rcnn'), large),
  ...beside('lsj, dense masks', dense('lsj'), large),
  ...beside('square, dense masks', dense('square'), { torchvision: 5, Albumentations: undefined, 'tuned OpenCV': 2.5 }),
  ...beside('mask-rcnn, boxes only', { geometry: 'mask-rcnn', masks: 'none' }, { 'DALI (CPU)': 2 }),
  ...beside('square, boxes only', { geometry: 'square', masks: 'none' }, { 'DALI (CPU)': 2 }),
  ...beside('mosaic, dense masks', dense('mosaic'), { 'tuned OpenCV': 2 }),
  ...beside('16 crops of an image', { geometry: 'crops', masks: 'none' }, { torchvision: 3 }),
  ...[false, true].map((pooled) => ({
    workload: 'tiles of 12-megapixel photos, dense masks',
    ours: loader(dense('tiles')),
    against: pooled ? 'OpenCV, pooled' : 'OpenCV',
    theirs: { script: 'opencv_tiles.py', job: { pooled } },
    ...(!pooled && { target: 5 }),
  })),
  ...[0.5, 0].map((color) => ({
    workload: `semantic, class maps${color ? '' : ', no colour'}`,
    ours: { script: 'maskline_semantic.py', job: { color } },
    against: 'torchvision',
    theirs: { script: 'torchvision_semantic.py', job: { color } },
    ...(color > 0 && { target: 3, charted: true }),
  })),
  {
    workload: 'from_albumentations, dense masks',
    ours: { script: 'maskline_client.py', job: dense('typical') },
    against: 'Albumentations',
    theirs: { script: PEERS.Albumentations, job: dense('typical') },
    target: 4,
    charted: true,
  },
  ...RF_DETR.map((job) => ({
    workload: `rf-detr, ${job.masks === 'none' ? 'boxes' : 'dense masks'}`,
    ours: { script: 'maskline_client.py', job },
    against: 'RF-DETR',
    theirs: { script: 'rfdetr_loader.py', job },
    charted: true,
  })),
  { workload: 'square, uint8, runs', ours: loader(lean), against: 'decode alone', theirs: decodeAlone, target: 0.75 },
  { workload: 'decode alone', ours: decodeAlone, against: 'OpenCV', theirs: { script: 'opencv_decode.py', job: {} } },
  ...(['rle', 'dense'] as const).map((masks) => ({
    workload: `nuclei-dense, ${masks === 'rle' ? 'runs' : 'dense masks'}`,
    ours: { script: 'nuclei.js', job: { masks } },
    against: 'torchvision',
    theirs: { script: 'torchvision_nuclei.py', job: {} },
    target: masks === 'rle' ? 100 : 20,
  })),
  ...Object.entries({ fill: 'polygon fill', encode: 'RLE encode', decode: 'RLE decode', iou: 'mask IoU' }).map(
    ([operation, workload]) => ({
      workload,
      ours: { script: 'masks.js', job: { operation } },
      against: 'pycocotools',
      theirs: { script: 'pycocotools_masks.py', job: { operation } },
      target: 1,
    }),
  ),
  ...[10, 100, 10_000].map((objects) => ({
    workload: `NMS of 10,000 boxes on ${objects.toLocaleString('en')} objects`,
    ours: { script: 'nms.js', job: { objects }, pinned: true },
    against: 'torchvision',
    theirs: { script: 'torchvision_nms.py', job: { objects }, pinned: true },
    target: 0.5,
  })),
  ...Object.entries(SINGLE_TRANSFORMS).map(([ours, theirs]) => ({
    workload: `${ours} on one image`,
    ours: { script: 'transform.js', job: {}, pinned: true, variant: ours },
    against: 'Albumentations',
    theirs: { script: 'albumentations_transform.py', job: {}, pinned: true, variant: theirs },
    target: 0.5,
  })),
  {
    workload: 'mask-rcnn, dense masks',
    ours: loader(dense('mask-rcnn')),
    against: 'one core',
    theirs: { ...loader(dense('mask-rcnn')), pinned: true },
    target: 1.8,
  },
  ...[dense('mask-rcnn'), { ...dense('mask-rcnn'), compact: true }].map((job) => ({
    workload: `mask-rcnn in Python, ${job.compact ? 'uint8 and bits' : 'dense masks'}`,
    ours: { script: 'maskline_client.py', job },
    against: 'in Node',
    // Python's masks are writable. As bits, the promise would change little.
    theirs: loader({ ...job, memory: 'shared' }),
    target: 0.8,
  })),
  ...Object.entries({ shared: 'no readOnlyMasks', transferred: 'no sharedBuffers' }).map(([memory, without]) => ({
    workload: `mask-rcnn, dense masks, ${without}`,
    ours: loader({ ...dense('mask-rcnn'), memory: memory as Job['memory'] }),
    against: 'with both',
    theirs: loader(dense('mask-rcnn')),
  })),
  {
    workload: '12-megapixel photos to 640, reducedDecode',
    ours: loader({ geometry: 'photos', reducedDecode: true }),
    against: 'full decode',
    theirs: loader({ geometry: 'photos' }),
  },
  {
    workload: 'square, dense masks, cacheBytes',
    ours: loader({ ...dense('square'), cacheBytes: 2 ** 28 }),
    against: 'no cache',
    theirs: loader(dense('square')),
  },
];
