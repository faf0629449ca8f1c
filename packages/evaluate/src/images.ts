// The whole images of a dataset, each once, however many samples show it.
import { type Dataset, type Id, type ImageTruth, isMasklineError, MasklineError, type Shape } from '@maskline/core';
import type { Size } from '@maskline/core';
import { truthOf } from '@maskline/core/engine';
import { badOption } from '@maskline/core/plugin';
import { fillPolygons, type Runs } from '@maskline/masks';
import type { TruthOptions } from './options.js';
import { compareIds, IdMap, show } from './values.js';
import type { Warnings } from './warnings.js';

export interface ListedImage extends ImageTruth {
  /** The first sample that shows it. */
  readonly index: number;
}

export const runsOf = (shape: Shape, size: Size): Runs => ('counts' in shape ? shape : fillPolygons(shape, size));

export class Images {
  /** By rising id, which settles ties between scores as pycocotools does. */
  readonly list: ListedImage[] = [];
  private readonly positions = new IdMap<number>();
  private readonly skipped = new IdMap<true>();

  private constructor(
    private readonly options: Required<TruthOptions>,
    private readonly warnings: Warnings,
  ) {}

  static async of(
    stage: string,
    dataset: Dataset,
    options: Required<TruthOptions>,
    warnings: Warnings,
  ): Promise<Images> {
    if (typeof dataset?.get !== 'function' || !Array.isArray(dataset.categories)) {
      throw badOption(stage, 'the truth', 'an open dataset', dataset instanceof Promise ? 'a promise' : typeof dataset);
    }
    const images = new Images(options, warnings);
    const known = new Map<Id, ListedImage>();
    for (let index = 0; index < dataset.length; index++) {
      let truth: ImageTruth;
      try {
        truth = await truthOf(dataset, index);
      } catch (error) {
        images.skip(error, dataset.summary?.(index).imageId);
        continue;
      }
      const { imageId, file, width, height, origin } = truth;
      const first = known.get(imageId);
      if (!first)
        known.set(imageId, { imageId, file, width, height, origin, index, instances: () => truth.instances() });
      else if (first.origin !== origin) images.skip(sharedId(truth, first), imageId);
    }
    for (const image of [...known.values()].sort((a, b) => compareIds(a.imageId, b.imageId))) {
      if (!images.skipped.getExact(image.imageId)) images.positions.set(image.imageId, images.list.push(image) - 1);
    }
    return images;
  }

  /** Leaves an image out for a fault of its data, if that is allowed. Otherwise throws the fault. */
  skip(error: unknown, id?: Id): void {
    if (!isMasklineError(error) || error.kind !== 'data') throw error;
    if (this.options.onError !== 'skip') throw withWayOut(error);
    const imageId = id ?? error.imageId;
    this.warnings.add('IMAGE_SKIPPED', imageId);
    if (imageId !== undefined) this.skipped.set(imageId, true);
  }

  /** The position in `list`, or undefined if there is none. */
  find(imageId: Id): number | undefined {
    return this.positions.get(imageId);
  }

  /** As `find`, for a prediction. Undefined means that it is left out. */
  place(imageId: Id): number | undefined {
    const position = this.find(imageId);
    if (position !== undefined || this.skipped.get(imageId)) return position;
    if (this.options.skipUnknown) return void this.warnings.add('UNKNOWN_SKIPPED', imageId);
    throw unknownId('UNKNOWN_IMAGE', 'image', imageId, this.positions);
  }
}

export function unknownId(code: string, what: string, id: Id, known: IdMap<unknown>): MasklineError {
  const wayOut = 'give the ids that the dataset has, or leave such predictions out with `skipUnknown`';
  return new MasklineError(code, `no ${what} has the id ${show(id)}, only ${known.describe()}; ${wayOut}`, {
    actual: id,
  });
}

/** A missing mask or a shared id is seldom one image's fault, and has its own way out. */
function withWayOut(error: MasklineError): MasklineError {
  const { code, reason, file, imageId, annotationId, expected, actual } = error;
  if (code === 'NO_MASK' || code === 'SHARED_IMAGE_ID') return error;
  const wayOut = "mend it, or score the other images with `onError: 'skip'`";
  return new MasklineError(code, `${reason}; ${wayOut}`, { file, imageId, annotationId, expected, actual });
}

function sharedId({ imageId, file }: ImageTruth, first: ImageTruth): MasklineError {
  const reason = `${first.file} has this image's id too, so a prediction could mean either; give each image its own id, or score joined datasets one by one`;
  return new MasklineError('SHARED_IMAGE_ID', reason, { file, imageId });
}
