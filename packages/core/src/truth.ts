import type { Size } from './geometry.js';
import type { Id } from './ids.js';
import { isVoid } from './instance.js';
import { fillMask, type Shape } from './mask.js';
import type { Sample } from './model.js';

/** An annotation as its source states it: not clipped to the image, and not repaired. */
export interface TruthInstance {
  readonly id: Id;
  readonly label: number;
  readonly crowd: boolean;
  /** Marks pixels as not labelled. Its label means nothing. */
  readonly isVoid?: boolean;
  /** x, y, width and height. `x + width - x` is not always `width`, and an IoU may lie right on a threshold. */
  readonly bbox: readonly [number, number, number, number];
  /** Where the source states one. */
  readonly area?: number;
  readonly shape?: Shape;
  /** As an instance's. */
  readonly keypoints?: readonly number[];
}

/** A whole image, to score predictions against. */
export interface ImageTruth extends Size {
  readonly imageId: Id;
  readonly file: string;
  /** Equal wherever views show one image again, as repeats and tiles do. */
  readonly origin: string;
  /** Throws a MasklineError of kind `data` for an image whose annotations are bad. */
  instances(): TruthInstance[];
}

/** A dataset is one. */
interface Source {
  readonly fingerprint?: string;
  get(index: number): Sample | Promise<Sample>;
  truth?(index: number): ImageTruth | Promise<ImageTruth>;
}

/** The whole image behind a sample. A dataset with no `truth` is taken at its samples' word. */
export function truthOf(dataset: Source, index: number): ImageTruth | Promise<ImageTruth> {
  if (dataset.truth) return dataset.truth(index);
  const origin = `${dataset.fingerprint} ${index}`;
  const got = dataset.get(index);
  return 'then' in got ? got.then((sample) => sampleTruth(sample, origin)) : sampleTruth(got, origin);
}

function sampleTruth(sample: Sample, origin: string): ImageTruth {
  const { width, height, source } = sample;
  const instances = (): TruthInstance[] =>
    sample.instances.map((instance) => {
      const { id, label, crowd, box, mask, keypoints } = instance;
      const bbox = [box[0], box[1], box[2] - box[0], box[3] - box[1]] as const;
      return { id, label, crowd, isVoid: isVoid(instance), bbox, shape: mask && fillMask(mask, sample), keypoints };
    });
  return { imageId: source.imageId, file: source.file, width, height, origin, instances };
}
