import { toId } from '@maskline/core/plugin';
import { scanJson } from '../../json/scan.js';
import { isObject } from '../../options.js';
import type { Fields } from '../../store/records.js';

/** What a COCO file holds beyond what Maskline reads. */
export interface UnreadKeys {
  /** Such as `info` and `licenses`. */
  readonly topLevel: ReadonlyMap<string, unknown>;
  /** Each whole entry, by its id as text. */
  readonly categories: ReadonlyMap<string, Fields>;
  /** The names alone: the values are read as fields, and so stay with their instances whatever the ids are. */
  readonly fields: readonly string[];
  readonly imageFields: readonly string[];
  /** How often a key past the limit was met. */
  readonly tooMany: number;
}

/** Each name is looked for in every entry. */
export const MAX_KEYS = 1000;

/** Written from the sample, so the file's own are not wanted. */
export const ANNOTATION_KEYS = new Set([
  ...['id', 'image_id', 'category_id', 'bbox', 'area', 'iscrowd'],
  ...['segmentation', 'keypoints', 'num_keypoints'],
]);
export const IMAGE_KEYS = new Set(['id', 'image_id', 'file_name', 'width', 'height']);

/** In a panoptic file, what becomes an annotation is a segment. */
export async function scanUnreadKeys(file: string, isPanoptic: boolean): Promise<UnreadKeys> {
  const topLevel = new Map<string, unknown>();
  const categories = new Map<string, Fields>();
  const [fields, imageFields] = [new Set<string>(), new Set<string>()];
  let tooMany = 0;
  const collect = (names: Set<string>, read: ReadonlySet<string>) => (entry: unknown) => {
    for (const key of isObject(entry) ? Object.keys(entry) : []) {
      if (read.has(key) || names.has(key)) continue;
      if (names.size < MAX_KEYS && key !== '') names.add(key);
      else tooMany++;
    }
  };
  const addCategory = (entry: unknown): void => {
    if (isObject(entry)) categories.set(String(toId(entry.id)), entry);
  };
  const addImage = collect(imageFields, IMAGE_KEYS);
  const addAnnotation = collect(fields, ANNOTATION_KEYS);
  const addSegments = (entry: unknown): void => {
    if (isObject(entry) && Array.isArray(entry.segments_info)) entry.segments_info.forEach(addAnnotation);
  };
  const lists = new Map([
    ['images', addImage],
    ['annotations', isPanoptic ? addSegments : addAnnotation],
    ['categories', addCategory],
  ]);
  let hasImages = false;
  await scanJson(file, {
    list(key) {
      if (key === undefined) return () => undefined;
      hasImages ||= key === 'images';
      const values: unknown[] = [];
      if (!lists.has(key)) topLevel.set(key, values);
      return lists.get(key) ?? ((value) => void values.push(value));
    },
    member(key, value) {
      if (!lists.has(key)) topLevel.set(key, value);
    },
  });
  if (!hasImages) {
    // Segment Anything's layout.
    addImage(topLevel.get('image'));
    topLevel.delete('image');
  }
  return { topLevel, categories, fields: [...fields], imageFields: [...imageFields], tooMany };
}
