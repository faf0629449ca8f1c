import { place, type Sample, scaling, type Size } from '@maskline/core';

export interface ResampleOptions {
  /** Whether shrinking averages (Pillow, torchvision) or not (OpenCV). Default: as earlier transforms, at first true. */
  readonly antialias?: boolean;
}

/** Maps the whole sample onto a size. Labels follow the realised ratio of each axis. */
export function stretch(sample: Sample, size: Size, antialias?: boolean): Sample {
  return place(sample, scaling(size.width / sample.width, size.height / sample.height), size, { antialias });
}
