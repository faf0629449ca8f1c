import type { RawPicture } from '@maskline/core';
import type Library from 'sharp';
import type { Sharp } from 'sharp';
import { viewOf } from '../bytes.js';
import { unsupportedImage } from '../decode/image-errors.js';
import type { Header, ImageFormat } from '../decode/image-info.js';
import type { Encoding, Samples } from '../platform.js';
import { FREED_BYTES } from './buffers.js';
import { blamingFile, faultInText } from './sharp-errors.js';

/** Stored values, as Pillow gives them. `error` forgives stray bytes but not a cut. The pixel limit is our own. */
const INPUT = { ignoreIcc: true, failOn: 'error', limitInputPixels: false } as const;

type LoadedSharp = typeof Library;

export async function readSharpHeader(sharp: LoadedSharp, bytes: Uint8Array, format: ImageFormat): Promise<Header> {
  const metadata = await blamingFile(format, () => sharp(bytes, INPUT).metadata());
  const { width, height, orientation = 1, depth, space } = metadata;
  if (depth !== 'uchar' && depth !== 'ushort') throw unsupportedImage(`an image with samples of type ${depth}`);
  return { width, height, orientation, format, bitDepth: depth === 'uchar' ? 8 : 16, cmyk: space === 'cmyk' };
}

export async function decodeWithSharp(sharp: LoadedSharp, bytes: Uint8Array, header: Header): Promise<Samples> {
  const { width, height, format, bitDepth, cmyk } = header;
  const depth = bitDepth === 16 ? 'ushort' : 'uchar';
  // `toBuffer` saves a copy, but only the garbage collector can free what it gives.
  const isLarge = (width * height * (cmyk ? 4 : 3) * bitDepth) / 8 >= FREED_BYTES;
  const { data, info } = await blamingFile(format, () => {
    const image = toStoredChannels(sharp(bytes, INPUT), header).raw({ depth });
    return isLarge ? image.toUint8Array() : image.toBuffer({ resolveWithObject: true });
  });
  return { width: info.width, height: info.height, channels: info.channels, data: viewOf(data) };
}

function toStoredChannels(image: Sharp, { bitDepth, cmyk }: Header): Sharp {
  // Left alone, sharp would send CMYK through a printer's profile.
  if (cmyk) return image.removeAlpha().pipelineColourspace('cmyk').toColourspace('cmyk');
  return image.removeAlpha().toColourspace(bitDepth === 16 ? 'rgb16' : 'srgb');
}

export async function encodeWithSharp(
  sharp: LoadedSharp,
  picture: RawPicture,
  encoding: Encoding,
): Promise<Uint8Array> {
  const { width, height, data } = picture;
  const { format, quality, overlaySvg } = encoding;
  const image = sharp(data, { raw: { width, height, channels: 3 }, limitInputPixels: false });
  if (overlaySvg !== undefined) {
    image.composite([{ input: Buffer.from(overlaySvg), left: 0, top: 0, limitInputPixels: false }]).removeAlpha();
  }
  // Full-resolution colour keeps the edges of objects where their masks are.
  const encoder = format === 'png' ? image.png() : image.jpeg({ quality, chromaSubsampling: '4:4:4' });
  return encoder.toBuffer().catch((error: unknown) => {
    throw faultInText(error) ?? error;
  });
}
