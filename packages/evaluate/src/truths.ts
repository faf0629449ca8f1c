import { type Id, MasklineError, type Shape, type TruthInstance } from '@maskline/core';
import { locateError, toCocoKeypoints } from '@maskline/core/plugin';
import { runsArea } from '@maskline/masks';
import { type Images, type ListedImage, runsOf } from './images.js';
import type { Settings } from './options.js';
import type { MeasuredMask, Xywh } from './similarity.js';
import type { Warnings } from './warnings.js';

export interface Truth {
  readonly id: Id;
  readonly crowd: boolean;
  /** Neither wanted nor held against a detection, whatever its size. */
  readonly ignored: boolean;
  readonly bbox: Xywh;
  readonly area: number;
  /** Only where masks are compared. */
  readonly shape?: Shape;
  /** Filled for the first detection that needs it. */
  mask?: MeasuredMask;
  /** In COCO's coordinates. Only where keypoints are compared, and one is labelled. */
  readonly keypoints?: readonly number[];
}

/** An image's truths by label, each list in the file's order. */
export type ImageTruths = ReadonlyMap<number, readonly Truth[]>;

/** By position in `images.list`. An image that is left out has none. */
export function readTruths(images: Images, settings: Settings, warnings: Warnings): (ImageTruths | undefined)[] {
  return images.list.map((image) => {
    const { imageId, file } = image;
    const byLabel = new Map<number, Truth[]>();
    try {
      for (const instance of image.instances()) {
        if (instance.isVoid) continue;
        const truth = toTruth(instance, image, settings);
        if (!byLabel.get(instance.label)?.push(truth)) byLabel.set(instance.label, [truth]);
        if (instance.id === 0 && instance.area !== undefined) warnings.add('TRUTH_ID_ZERO', imageId);
        if (truth.area <= 0 && hasArea(truth.bbox) && !truth.ignored) warnings.add('TRUTH_WITHOUT_AREA', imageId);
      }
    } catch (error) {
      return void images.skip(locateError(error, { file, imageId }), imageId);
    }
    const isCut = (truths: Truth[]): boolean =>
      truths.filter(({ ignored }) => !ignored).length > settings.maxDetections;
    if ([...byLabel.values()].some(isCut)) warnings.add('DETECTIONS_CUT', imageId);
    return byLabel;
  });
}

const hasArea = (bbox: Xywh): boolean => bbox[2] > 0 && bbox[3] > 0;

function toTruth(instance: TruthInstance, image: ListedImage, { type }: Settings): Truth {
  const { id, crowd, bbox, shape } = instance;
  if (type === 'segm' && !shape && hasArea(bbox)) {
    const reason = "the annotation has no mask to compare with; to score boxes, use `type: 'bbox'`";
    throw new MasklineError('NO_MASK', reason, { annotationId: id });
  }
  const isLabelled = type === 'keypoints' && instance.keypoints?.some((value, i) => i % 3 === 2 && value > 0);
  return {
    id,
    crowd,
    ignored: crowd || (type === 'keypoints' && !isLabelled),
    bbox,
    area: instance.area ?? (shape ? runsArea(runsOf(shape, image)) : bbox[2] * bbox[3]),
    shape: type === 'segm' ? shape : undefined,
    mask: undefined,
    keypoints: isLabelled ? toCocoKeypoints(instance.keypoints!) : undefined,
  };
}
