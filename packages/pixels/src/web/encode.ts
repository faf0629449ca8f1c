import { MasklineError, type RawPicture } from '@maskline/core';
import type { Compression, Encoding } from '../platform.js';

export async function encodeInBrowser(
  { width, height, data }: RawPicture,
  { format, quality, overlaySvg }: (Encoding | Compression) & Pick<Encoding, 'overlaySvg'>,
): Promise<Uint8Array> {
  const pixels = new ImageData(width, height);
  const rgba = pixels.data.fill(255);
  for (let from = 0, to = 0; to < rgba.length; from += 3, to += 4) {
    rgba[to] = data[from];
    rgba[to + 1] = data[from + 1];
    rgba[to + 2] = data[from + 2];
  }
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext('2d')!;
  context.putImageData(pixels, 0, 0);
  if (overlaySvg !== undefined) context.drawImage(await imageOf(overlaySvg), 0, 0);
  const type = `image/${format}`;
  const file = await canvas.convertToBlob({ type, quality: quality / 100 });
  // One that lacks the encoder gives a PNG.
  if (file.type !== type) throw new MasklineError('NO_ENCODER', `this browser cannot write ${type}`, { kind: 'run' });
  return new Uint8Array(await file.arrayBuffer());
}

async function imageOf(svg: string): Promise<HTMLImageElement> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  return image;
}
