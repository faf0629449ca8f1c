import {
  badOption,
  type EncodedPicture,
  type ExifPolicy,
  expectInteger,
  expectNoOtherOptions,
  expectOneOf,
  type Size,
  toSize,
} from '@maskline/core';
import { thread } from '../this-thread.js';
import { EXIF_POLICIES } from './exif-policy.js';
import { readFileHeader } from './header.js';
import { namingFile } from './image-errors.js';
import type { ImageInfo } from './image-info.js';
import { orientedSize } from './orient.js';
import { planDecode } from './plan.js';

export interface ReadPictureOptions {
  /** Default `auto`. */
  readonly exif?: ExifPolicy;
  /** The 16-bit value that becomes 255. By default the high byte is taken. */
  readonly whiteLevel?: number;
  /** The size that the labels declare, to check as a decode would. Default: the image's own. */
  readonly size?: Size;
  /** Hears the warnings that a decode would give. */
  readonly warn?: (code: string, message: string) => void;
}

const headerOf = (file: string | Uint8Array): Promise<ImageInfo> =>
  readFileHeader(thread.platform.codecs, thread.files, file);

/** Reads the header of a file, given by path or content. */
export async function inspectImage(file: string | Uint8Array): Promise<ImageInfo> {
  expectFile('inspectImage', file);
  const { width, height, orientation, format, bitDepth } = await namingFile(file, headerOf(file));
  return { width, height, orientation, format, bitDepth };
}

/** Describes a file as a picture, from its header alone. */
export async function readPicture(
  file: string | Uint8Array,
  options: ReadPictureOptions = {},
): Promise<EncodedPicture> {
  const { exif = 'auto', whiteLevel, size, warn, ...unknown } = options;
  expectFile('readPicture', file);
  expectNoOtherOptions('readPicture', unknown);
  expectOneOf('readPicture', 'exif', exif, EXIF_POLICIES);
  if (whiteLevel !== undefined) expectInteger('readPicture', 'whiteLevel', whiteLevel, 1, 65535);
  const declared = size && toSize('readPicture', 'size', size);

  const describe = (stored: ImageInfo): EncodedPicture => {
    const { width, height } = declared ?? orientedSize(stored, exif === 'ignore' ? 1 : stored.orientation);
    const picture: EncodedPicture = { kind: 'encoded', file, width, height, exif, ...(whiteLevel && { whiteLevel }) };
    for (const { code, message } of planDecode(stored, picture).warnings) warn?.(code, message);
    return picture;
  };
  return namingFile(file, headerOf(file).then(describe));
}

function expectFile(stage: string, file: unknown): void {
  if (typeof file === 'string' || file instanceof Uint8Array) return;
  throw badOption(stage, 'file', 'a path or a Uint8Array', Object.prototype.toString.call(file));
}
