import { type ErrorPlace, MasklineError } from '@maskline/core';
import { MAX_DESCRIBED_PIXELS, MAX_PIXELS, toNumber } from '@maskline/core/plugin';
import { inspectImage } from '@maskline/pixels';
import { dataFault } from './faults.js';
import { leadsOutside } from './file-names.js';
import { imagePath } from './files.js';
import { type FindingLog, show } from './findings.js';
import { ImageHeaders } from './image-headers.js';
import { readEmbeddedImage } from './labelme/embedded-image.js';
import { readAtOnce } from './many-files.js';
import type { Draft, DraftImage } from './store/draft.js';

/** EXIF orientations from this one on swap width and height. */
const FIRST_QUARTER_TURN = 5;

/** Names of TIFFs. Opening reads no file whose size is declared, so whether one is in tiles shows later. */
const MAY_BE_TILED = /\.(tiff?|btf|svs)$/i;

/** An image whose id is its name, and whose size is yet to be read. */
export const namedImage = (name: string): DraftImage => ({ id: name.normalize(), name, width: 0, height: 0 });

/** A size that is absent, 0 or -1 is left unknown, to be read from the header. */
export function setDeclaredSize(draft: Draft, image: DraftImage, width: unknown, height: unknown, file?: string): void {
  const sides = [width, height].map((side) => (side == null || side === '' ? 0 : toNumber(side)));
  const imageId = image.id;
  if (sides.some((side) => side === 0 || side === -1)) {
    const message = `the width is ${show(width)} and the height ${show(height)}, so the size is read from the image`;
    draft.findings.warn('SIZE_FROM_HEADER', message, { imageId, file });
  } else if (sides.every((side) => Number.isSafeInteger(side) && side > 0)) [image.width, image.height] = sides;
  else {
    const reason = `width and height must be positive whole numbers, but are ${show(width)} and ${show(height)}`;
    rejectFile(draft, image, new MasklineError('BAD_SIZE', reason, { file: file ?? draft.file, imageId }));
  }
}

/** Refuses names that leave the folder and sizes past the limit, and reads the sizes that are unknown from headers. */
export async function completeImages(draft: Draft, { mayLeaveFolder = false } = {}): Promise<void> {
  const { folder, file, options } = draft;
  const unsized: DraftImage[] = [];
  for (const image of draft.images) {
    const { id: imageId, name, width, height } = image;
    if (image.unreadable) continue;
    const limit = MAY_BE_TILED.test(name) ? MAX_DESCRIBED_PIXELS : MAX_PIXELS;
    if (!mayLeaveFolder && !options.allowOutsideFiles && leadsOutside(folder, name)) {
      const reason = `the file name ${show(name)} leads outside ${folder}; set \`allowOutsideFiles\` if that is meant`;
      rejectFile(draft, image, new MasklineError('OUTSIDE_FOLDER', reason, { file, imageId, actual: name }));
    } else if (width * height > limit) {
      const wayOut =
        width * height > MAX_DESCRIBED_PIXELS
          ? 'cut it into smaller files, and open those with `tiles`'
          : 'save it as a .tif that is stored in tiles, and open it with `tiles`';
      const reason = `${width}x${height} is past the limit of ${limit} pixels; ${wayOut}`;
      rejectFile(draft, image, new MasklineError('TOO_MANY_PIXELS', reason, { file, imageId, expected: limit }));
    } else if (width === 0) unsized.push(image);
  }
  // Errors are reported in the images' order, not in the order that the reads end.
  const errors = new Array<MasklineError | undefined>(unsized.length);
  const headers = new ImageHeaders();
  await readAtOnce(options, 'image headers', unsized, async (image, position) => {
    const path = imagePath(folder, image.name);
    try {
      const { width, height, orientation } = await (image.embedded
        ? inspectImage(readEmbeddedImage(path))
        : headers.read(path));
      const swaps = options.exif !== 'ignore' && orientation >= FIRST_QUARTER_TURN;
      [image.width, image.height] = swaps ? [height, width] : [width, height];
      if (orientation !== 1 && (options.exif ?? 'auto') === 'auto') image.unconfirmedTurn = orientation;
    } catch (error) {
      errors[position] = dataFault(error, { file: path, imageId: image.id });
    }
  });
  errors.forEach((error, position) => error && rejectFile(draft, unsized[position], error));
}

export function rejectFile(draft: Draft, image: DraftImage, error: MasklineError): void {
  Object.assign(image, { width: 0, height: 0, unreadable: true });
  draft.rejectImage(image, error);
}

export function warnOfTurn(findings: FindingLog, orientation: number, place: ErrorPlace): void {
  const message = `EXIF orientation ${orientation} is applied, but no declared size tells whether the labels were drawn that way`;
  findings.warn('EXIF_AMBIGUOUS', message, place);
}

/** For images without labels whose format cannot be decoded. */
export function warnOfLeftOut({ findings }: Draft, files: readonly string[]): void {
  const message = "the image's format cannot be decoded; it has no labels, and is left out";
  for (const file of files) findings.warn('UNSUPPORTED_IMAGE', message, { file });
}

/** For images that differ only in their extension, where nothing says which one a label file is for. */
export function sharedLabels(file: string, names: readonly string[], image: DraftImage): MasklineError {
  const reason = `the labels could be for any of ${names.map(show).join(' and ')}`;
  return new MasklineError('SHARED_LABEL_FILE', reason, { file, imageId: image.id });
}
