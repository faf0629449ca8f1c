import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Sample } from '@maskline/core';
import { pictureLayer } from '@maskline/core/plugin';
import { decodeSample, encodeImage, type ImageFormat, inspectImage, render } from '@maskline/pixels';
import type { Settings } from './options.js';

export interface ImageFile {
  readonly content: Uint8Array;
  readonly format: ImageFormat;
  /** With its dot. */
  readonly extension: string;
}

type Encoding = Pick<Settings, 'imageFormat' | 'quality'>;

export const extensionOf = (format: ImageFormat): string => (format === 'jpeg' ? '.jpg' : `.${format}`);

/** Whether a sample is its source's picture and nothing else. A dataset of the user's own may give any sample. */
export function showsItsSource({ layers, source, width, height }: Sample): boolean {
  if (layers.length !== 1 || width !== source.picture.width || height !== source.picture.height) return false;
  const whole = { ...pictureLayer(source.picture), origin: undefined };
  return isDeepStrictEqual({ ...layers[0], origin: undefined }, whole);
}

export async function renderImage(sample: Sample, { imageFormat: format, quality }: Encoding): Promise<ImageFile> {
  const content = await encodeImage(await render(sample), { format, quality });
  return { content, format, extension: extensionOf(format) };
}

/** The source's own bytes, or a PNG of its pixels where other readers could refuse, turn or scale them. */
export async function losslessImage(sample: Sample, takes: (image: ImageFile) => boolean): Promise<ImageFile> {
  const { picture, file } = sample.source;
  // Also for a copy, so that a broken file is found.
  (await decodeSample(sample))();
  if (picture.kind === 'encoded' && picture.whiteLevel === undefined) {
    const content = typeof picture.file === 'string' ? await readFile(picture.file) : picture.file;
    const { orientation, format } = await inspectImage(content);
    const image = {
      content,
      format,
      extension: typeof picture.file === 'string' ? extname(file) : extensionOf(format),
    };
    if (orientation === 1 && takes(image)) return image;
  }
  return renderImage(sample, { imageFormat: 'png', quality: 100 });
}
