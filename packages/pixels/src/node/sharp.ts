import type { RawPicture } from '@maskline/core';
import type sharp from 'sharp';
import type { Sharp } from 'sharp';
import { viewOf } from '../bytes.js';
import { decoderFailed, unsupportedImage } from '../decode/image-errors.js';
import type { Header, ImageFormat } from '../decode/image-info.js';
import type { Encoding, Samples } from '../platform.js';
import { FREED_BYTES } from './buffers.js';

/** Stored values, as Pillow gives them. `error` forgives stray bytes but not a cut. The pixel limit is our own. */
const INPUT = { ignoreIcc: true, failOn: 'error', limitInputPixels: false } as const;

/** Ordinary JPEGs never need sharp, so a thread that sees only those is spared its start-up time and memory. */
async function loadSharp(): Promise<typeof sharp> {
  return (await import('sharp')).default;
}

async function blamingFile<T>(format: ImageFormat, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw decoderFailed(format, error);
  }
}

export async function readSharpHeader(bytes: Uint8Array, format: ImageFormat): Promise<Header> {
  const sharp = await loadSharp();
  const metadata = await blamingFile(format, () => sharp(bytes, INPUT).metadata());
  const { width, height, orientation = 1, depth, space } = metadata;
  if (depth !== 'uchar' && depth !== 'ushort') throw unsupportedImage(`an image with samples of type ${depth}`);
  return { width, height, orientation, format, bitDepth: depth === 'uchar' ? 8 : 16, cmyk: space === 'cmyk' };
}

export async function decodeWithSharp(bytes: Uint8Array, header: Header): Promise<Samples> {
  const { width, height, format, bitDepth, cmyk } = header;
  const sharp = await loadSharp();
  const image = toStoredChannels(sharp(bytes, INPUT), header).raw({ depth: bitDepth === 16 ? 'ushort' : 'uchar' });
  // `toBuffer` saves a copy, but only the garbage collector can free what it gives.
  const isLarge = (width * height * (cmyk ? 4 : 3) * bitDepth) / 8 >= FREED_BYTES;
  const { data, info } = await blamingFile(format, () =>
    isLarge ? image.toUint8Array() : image.toBuffer({ resolveWithObject: true }),
  );
  return { width: info.width, height: info.height, channels: info.channels, data: viewOf(data) };
}

function toStoredChannels(image: Sharp, { bitDepth, cmyk }: Header): Sharp {
  // Left alone, sharp would send CMYK through a printer's profile.
  if (cmyk) return image.removeAlpha().pipelineColourspace('cmyk').toColourspace('cmyk');
  return image.removeAlpha().toColourspace(bitDepth === 16 ? 'rgb16' : 'srgb');
}

export async function encodeWithSharp(picture: RawPicture, encoding: Encoding): Promise<Uint8Array> {
  const { width, height, data } = picture;
  const { format, quality, overlaySvg } = encoding;
  const sharp = await loadSharp();
  const image = sharp(data, { raw: { width, height, channels: 3 }, limitInputPixels: false });
  if (overlaySvg !== undefined) {
    image.composite([{ input: Buffer.from(overlaySvg), left: 0, top: 0, limitInputPixels: false }]).removeAlpha();
  }
  // Full-resolution colour keeps the edges of objects where their masks are.
  return (format === 'png' ? image.png() : image.jpeg({ quality, chromaSubsampling: '4:4:4' })).toBuffer();
}
