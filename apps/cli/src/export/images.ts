import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import type { Sample } from '@maskline/core';
import { decodeSample, encodeImage, inspectImage, render } from '@maskline/pixels';

export interface ImageFile {
  readonly content: Uint8Array;
  /** With its dot. */
  readonly extension: string;
}

export interface Encoding {
  readonly imageFormat: 'png' | 'jpeg';
  readonly quality: number;
}

export async function renderImage(sample: Sample, { imageFormat: format, quality }: Encoding): Promise<ImageFile> {
  const content = await encodeImage(await render(sample), { format, quality });
  return { content, extension: format === 'png' ? '.png' : '.jpg' };
}

/** The source's own bytes, or a PNG of its pixels where other readers could turn or scale them differently. */
export async function losslessImage(sample: Sample): Promise<ImageFile> {
  const { picture, file } = sample.source;
  // Also for a copy, so that a broken file is found.
  (await decodeSample(sample))();
  if (picture.kind === 'encoded' && picture.whiteLevel === undefined) {
    const content = typeof picture.file === 'string' ? await readFile(picture.file) : picture.file;
    if ((await inspectImage(content)).orientation === 1) return { content, extension: extname(file) };
  }
  return renderImage(sample, { imageFormat: 'png', quality: 100 });
}

/** On most file systems. */
const MOST_NAME_BYTES = 255;

/** Cuts the stem, between characters, if the name would be too long. */
function fitName(stem: string, ending: string): string {
  const room = new Uint8Array(Math.max(MOST_NAME_BYTES - Buffer.byteLength(ending), 0));
  return stem.slice(0, new TextEncoder().encodeInto(stem, room).read) + ending;
}

/** Gives names that differ even where the file system ignores case and Unicode forms. */
export function uniqueNames(): (stem: string, extension: string) => string {
  const uses = new Map<string, number>();
  const keyOf = (name: string): string => name.normalize().toLowerCase();
  return (stem, extension) => {
    const wanted = fitName(stem, extension);
    let name = wanted;
    let count = uses.get(keyOf(wanted)) ?? 1;
    while (uses.has(keyOf(name))) name = fitName(stem, `-${++count}${extension}`);
    uses.set(keyOf(name), 1).set(keyOf(wanted), count);
    return name;
  };
}
