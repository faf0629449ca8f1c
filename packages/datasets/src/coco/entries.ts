import { type Category, type Id, MasklineError } from '@maskline/core';
import { toId } from '@maskline/core/plugin';
import { withSlashes } from '../file-names.js';
import { show } from '../findings.js';
import { rejectFile, setDeclaredSize } from '../image-files.js';
import { readCounts } from '../lvis.js';
import { isObject } from '../options.js';
import type { Draft, DraftImage } from '../store/draft.js';

/** Adds an entry of `images`. For LVIS, which names files by URL, `urlNames` gets the URL's last folder and name. */
export function addCocoImage(draft: Draft, entry: unknown, urlNames: Map<DraftImage, string>): void {
  const id = isObject(entry) ? toId(entry.id ?? entry.image_id) : undefined;
  if (!isObject(entry) || id === undefined) {
    const reason = `an image must be an object with an id, but one is ${show(entry)}`;
    return draft.rejectStray(new MasklineError('BAD_IMAGE_ENTRY', reason, { file: draft.file }));
  }
  if ('neg_category_ids' in entry) draft.format = 'lvis';
  const fileName = typeof entry.file_name === 'string' ? withSlashes(entry.file_name) : '';
  const usesUrl = typeof entry.coco_url === 'string' && (draft.format === 'lvis' || !fileName);
  const urlName = usesUrl ? (entry.coco_url as string).split('/').slice(-2).join('/') : '';
  const fields = draft.imageFields.pick(entry);
  const image: DraftImage = { id, name: fileName || urlName, width: 0, height: 0, fields };
  draft.images.push(image);
  if (urlName) urlNames.set(image, urlName);
  if (image.name) return setDeclaredSize(draft, image, entry.width, entry.height);
  const reason = `file_name must be a file's name, but is ${show(entry.file_name)}`;
  rejectFile(draft, image, new MasklineError('BAD_IMAGE_ENTRY', reason, { file: draft.file, imageId: id }));
}

/** Adds an entry of `categories`. A bad one would shift the labels after it, so it cannot be skipped. */
export function addCocoCategory(draft: Draft, entry: unknown, seen: Map<unknown, Category>): void {
  const id = isObject(entry) ? toId(entry.id) : undefined;
  if (!isObject(entry) || id === undefined) {
    const reason = `a category must be an object with an id, but one is ${show(entry)}`;
    throw new MasklineError('BAD_CATEGORY', reason, { file: draft.file });
  }
  const category = { ...toCategory(id, entry), ...readCounts(entry) };
  const earlier = seen.get(id);
  if (earlier && earlier.name !== category.name) {
    const reason = `${show(earlier.name)} and ${show(category.name)} have the same category id, ${show(id)}`;
    throw new MasklineError('BAD_CATEGORY', reason, { file: draft.file });
  }
  if (earlier) return draft.findings.warn('REPEATED_CATEGORY', `category ${show(id)} is listed twice, and used once`);
  seen.set(id, category);
  draft.categories.push(category);
}

export function toCategory(id: Id, entry: Record<string, unknown>): Category {
  return { id, name: String(toId(entry.name) ?? '') || String(id), ...readKeypointNames(entry) };
}

function readKeypointNames({ keypoints, skeleton }: Record<string, unknown>): Pick<Category, 'keypoints' | 'skeleton'> {
  if (!Array.isArray(keypoints) || keypoints.length === 0) return {};
  const isLink = (link: unknown): link is [number, number] =>
    Array.isArray(link) && link.length === 2 && link.every(Number.isInteger);
  const links = Array.isArray(skeleton) ? skeleton.filter(isLink) : [];
  // COCO counts from 1, but some tools count from 0.
  const first = links.flat().includes(0) ? 0 : 1;
  return {
    keypoints: keypoints.map(String),
    skeleton: links
      .map(([a, b]) => [a - first, b - first] as const)
      .filter((link) => link.every((point) => point >= 0 && point < keypoints.length)),
  };
}
