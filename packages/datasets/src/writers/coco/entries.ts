// The entries of a COCO file, each with the keys that came with it.
import { type Category, type Id, IDENTITY, type Instance, type Sample } from '@maskline/core';
import { toId } from '@maskline/core/plugin';
import { type SegmentationForm, toCocoAnnotations, writeSegmentation } from '@maskline/rle-io';
import { toName } from '../../names.js';
import { isObject } from '../../options.js';
import type { Fields } from '../../store/records.js';
import { FORMAT_VERSION, MARK } from '../folder/layouts.js';
import { showsItsSource } from '../images.js';
import { ANNOTATION_KEYS, IMAGE_KEYS, type UnreadKeys } from './unread-keys.js';

/** detectron2's `BoxMode` for x, y, width and height. */
const XYWH_MODE = 1;

const without = (fields: Fields | undefined, keys: ReadonlySet<string>): Record<string, unknown> =>
  Object.fromEntries(Object.entries(fields ?? {}).filter(([key]) => !keys.has(key)));

/** All but the lists of images and annotations. */
export function headOf(categories: readonly Category[], plain: boolean, unread?: UnreadKeys): Fields {
  const { info, licenses = [], ...others } = Object.fromEntries(unread?.topLevel ?? []);
  const own = isObject(info) ? info : info == null ? {} : { source_info: info };
  const hasStuff = categories.some(({ stuff }) => stuff);
  return {
    info: { [MARK]: FORMAT_VERSION, description: 'Exported by Maskline', ...without(own, new Set([MARK])) },
    licenses,
    categories: categories.map((category) => ({
      ...categoryEntry(category, unread?.categories.get(String(category.id))),
      ...(hasStuff && { isthing: category.stuff ? 0 : 1 }),
    })),
    // They may refer to ids and places, which only a plain export keeps.
    ...(plain && others),
  };
}

function categoryEntry({ id, name, keypoints, skeleton }: Category, source?: Fields): Fields {
  // A merged category has a member's id, but that one's keys need not be true of it.
  const isSame = toName(String(toId(source?.name) ?? '') || String(id)) === toName(name);
  const points = keypoints && { keypoints, skeleton: skeleton?.map((pair) => pair.map((point) => point + 1)) };
  return { id, name, ...(isSame && without(source, new Set(['id', 'name']))), ...points };
}

export function imageEntry(sample: Sample, id: Id, fileName: string, keepsId: boolean): Fields {
  const { width, height, source, fields, federated } = sample;
  const entry = { id, file_name: fileName, width, height, ...without(fields, IMAGE_KEYS) };
  // LVIS's lists follow categories that were merged or left out.
  const lists = Object.entries({ neg_category_ids: 'negative', not_exhaustive_category_ids: 'notExhaustive' } as const)
    .filter(([key]) => federated && key in entry)
    .map(([key, list]) => [key, federated?.[list].map(({ categoryId }) => categoryId)] as const);
  return { ...entry, ...Object.fromEntries(lists), ...(!keepsId && { source_image_id: source.imageId }) };
}

export interface AnnotationStyle {
  readonly imageId: Id;
  /** Default: the source's ids. */
  readonly firstId?: number;
  readonly form?: SegmentationForm;
  /** Whether unmoved polygons stay as they are, unless there is a `form`. */
  readonly plain: boolean;
}

export function annotationEntries(sample: Sample, { plain, ...style }: AnnotationStyle): Fields[] {
  const keepsPolygons = plain && !style.form && showsItsSource(sample);
  return toCocoAnnotations(sample, style).map((annotation, index) => {
    const instance = sample.instances[index];
    const polygons = keepsPolygons ? unmovedPolygons(instance) : undefined;
    const segmentation = polygons ? writeSegmentation(polygons, sample, 'polygons') : annotation.segmentation;
    return { ...annotation, segmentation, ...carriedKeys(instance) };
  });
}

function unmovedPolygons({ mask }: Instance): readonly ArrayLike<number>[] | undefined {
  if (!mask || 'counts' in mask.shape || mask.occluders.length > 0) return undefined;
  return mask.matrix.every((value, i) => value === IDENTITY[i]) ? mask.shape : undefined;
}

/** Two keys say how to read the box, and so must describe the one that is written. */
function carriedKeys({ fields, mask }: Instance): Fields {
  const keys = without(fields, ANNOTATION_KEYS);
  if ('bbox_mode' in keys) keys.bbox_mode = XYWH_MODE;
  // Without a mask, CVAT's angle would turn the box once more.
  const { attributes } = keys;
  if (!mask && isObject(attributes) && attributes.rotation) keys.attributes = { ...attributes, rotation: 0 };
  return keys;
}
