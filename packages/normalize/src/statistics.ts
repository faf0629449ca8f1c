/** Output is (value - mean) / std, where `scale` says what a value is. */
export interface NormalizeOptions {
  /** One number for each output channel, in `order`: for `bgr`, blue comes first. */
  readonly mean: readonly [number, number, number];
  /** In the same order and on the same scale as `mean`. */
  readonly std: readonly [number, number, number];
  /** Whether mean and std describe pixels from 0 to 1 or from 0 to 255. There is no default. */
  readonly scale: '0-1' | '0-255';
  /** The order of the output's channels, and so of `mean` and `std`. Default `rgb`. */
  readonly order?: 'rgb' | 'bgr';
  /** Accepts statistics that look as if they were meant for the other scale or order. Default false. */
  readonly allowUnusual?: boolean;
}

/** torchvision's and DETR's backbones. */
export const IMAGENET: NormalizeOptions = { mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225], scale: '0-1' };

/** detectron2's default backbones, which take BGR with only the mean removed. */
export const DETECTRON2: NormalizeOptions = {
  mean: [103.53, 116.28, 123.675],
  std: [1, 1, 1],
  scale: '0-255',
  order: 'bgr',
};

/** YOLACT's ResNets. It lists these in BGR, but its network gets RGB. */
export const YOLACT: NormalizeOptions = { mean: [123.68, 116.78, 103.94], std: [58.4, 57.12, 57.38], scale: '0-255' };

/** Only divides by 255: for YOLO, and for torchvision's detectors, which normalise inside the model. */
export const ZERO_TO_ONE: NormalizeOptions = { mean: [0, 0, 0], std: [1, 1, 1], scale: '0-1' };

/** Inception's and MobileNet's range. */
export const MINUS_ONE_TO_ONE: NormalizeOptions = { mean: [0.5, 0.5, 0.5], std: [0.5, 0.5, 0.5], scale: '0-1' };
