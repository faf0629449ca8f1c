import { type ExifPolicy, MasklineError, type Size } from '@maskline/core';
import type { Warning } from './decoded.js';
import type { ImageInfo } from './image-info.js';
import { orientedSize } from './orient.js';

export const EXIF_POLICIES: readonly ExifPolicy[] = ['auto', 'apply', 'ignore'];

export interface OrientationChoice {
  /** The EXIF code to apply: 1 leaves the pixels as stored. */
  readonly orientation: number;
  readonly warning?: Warning;
}

const sameSize = (a: Size, b: Size): boolean => a.width === b.width && a.height === b.height;
const show = ({ width, height }: Size): string => `${width}x${height}`;

/** Decides which way up the labels see an image, from the size that they declare. */
export function chooseOrientation(stored: ImageInfo, declared: Size, policy: ExifPolicy): OrientationChoice {
  const { orientation } = stored;
  const upright = orientedSize(stored, orientation);
  const fitsUpright = sameSize(declared, upright);
  const fitsStored = sameSize(declared, stored);

  if (policy === 'ignore' && fitsStored) return { orientation: 1 };
  if (policy !== 'ignore' && fitsUpright) {
    if (policy === 'apply' || orientation === 1 || !fitsStored) return { orientation };
    const message =
      `EXIF orientation ${orientation} was applied, but the size cannot tell whether the labels were drawn that way; ` +
      "look at a preview, then pass `exif: 'apply'` or `exif: 'ignore'`";
    return { orientation, warning: { code: 'EXIF_AMBIGUOUS', message } };
  }
  if (policy === 'auto' && fitsStored) {
    const message =
      `EXIF orientation ${orientation} was not applied, because the labels are for the stored size, ${show(stored)}; ` +
      "pass `exif: 'ignore'` if all labels were drawn that way";
    return { orientation: 1, warning: { code: 'EXIF_NOT_APPLIED', message } };
  }

  const { width, height } = policy === 'ignore' ? stored : upright;
  const wayOut =
    fitsUpright || fitsStored
      ? `it has EXIF orientation ${orientation}, so try \`exif: 'auto'\``
      : 'correct the declared size, or use the images that were labelled';
  const reason = `the labels are for ${show(declared)}, but the image is ${width}x${height}; ${wayOut}`;
  const expected = { width: declared.width, height: declared.height };
  throw new MasklineError('IMAGE_SIZE_MISMATCH', reason, { expected, actual: { width, height } });
}
