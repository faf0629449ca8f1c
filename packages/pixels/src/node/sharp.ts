import type { Box, RawPicture } from '@maskline/core';
import type Library from 'sharp';
import type { Sharp, SharpOptions } from 'sharp';
import { viewOf } from '../bytes.js';
import { unsupportedImage } from '../decode/image-errors.js';
import type { Header, ImageFormat } from '../decode/image-info.js';
import type { Compression, Encoding, Samples } from '../platform.js';
import { FREED_BYTES } from './buffers.js';
import { blamingFile, faultInText } from './sharp-errors.js';

/** Stored values, as Pillow gives them. `error` forgives stray bytes but not a cut. The pixel limit is our own. */
const INPUT = { ignoreIcc: true, failOn: 'error', limitInputPixels: false } as const;

/** To libvips a tile that is cut off or damaged is only a warning, and comes out black. */
const TILED_INPUT = { ...INPUT, failOn: 'warning' } as const;

type LoadedSharp = typeof Library;

/** libvips would otherwise answer for a path from its cache, also after the file has changed. */
const load = (sharp: LoadedSharp, file: Uint8Array | string, options: SharpOptions = INPUT): Sharp =>
  sharp(typeof file === 'string' ? `${file}[revalidate]` : file, options);

export async function readSharpHeader(
  sharp: LoadedSharp,
  file: Uint8Array | string,
  format: ImageFormat,
): Promise<Header> {
  const metadata = await blamingFile(format, () => load(sharp, file).metadata());
  const { width, height, orientation = 1, depth, space } = metadata;
  if (depth !== 'uchar' && depth !== 'ushort') throw unsupportedImage(`an image with samples of type ${depth}`);
  return { width, height, orientation, format, bitDepth: depth === 'uchar' ? 8 : 16, cmyk: space === 'cmyk' };
}

export async function decodeWithSharp(
  sharp: LoadedSharp,
  file: Uint8Array | string,
  header: Header,
  part?: Box,
): Promise<Samples> {
  const { width, height, format, bitDepth, cmyk } = header;
  const depth = bitDepth === 16 ? 'ushort' : 'uchar';
  // `toBuffer` saves a copy, but only the garbage collector can free what it gives.
  const isLarge = (width * height * (cmyk ? 4 : 3) * bitDepth) / 8 >= FREED_BYTES;
  const { data, info } = await blamingFile(format, () => {
    const whole = load(sharp, file, header.isTiled ? TILED_INPUT : INPUT);
    const shown = part ? whole.extract({ left: part[0], top: part[1], width, height }) : whole;
    const image = toStoredChannels(shown, header).raw({ depth });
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
  const { format, quality, overlaySvg } = encoding;
  const image = fromRaw(sharp, picture);
  if (overlaySvg !== undefined) {
    image.composite([{ input: Buffer.from(overlaySvg), left: 0, top: 0, limitInputPixels: false }]).removeAlpha();
  }
  // Full-resolution colour keeps the edges of objects where their masks are.
  const encoder = format === 'png' ? image.png() : image.jpeg({ quality, chromaSubsampling: '4:4:4' });
  return bytesOf(encoder);
}

export async function medianWithSharp(sharp: LoadedSharp, picture: RawPicture, size: number): Promise<Uint8Array> {
  const { width, height } = picture;
  // libvips refuses a window that is larger than the image.
  const [right, bottom] = [Math.max(size - width, 0), Math.max(size - height, 0)];
  const image = fromRaw(sharp, picture);
  if (right + bottom === 0) return viewOf(await bytesOf(image.median(size).raw()));
  const data = await bytesOf(image.extend({ right, bottom, extendWith: 'copy' }).raw());
  const grown = { width: width + right, height: height + bottom };
  const filtered = await medianWithSharp(sharp, { ...picture, ...grown, data }, size);
  const whole = fromRaw(sharp, { ...picture, ...grown, data: filtered });
  return viewOf(await bytesOf(whole.extract({ left: 0, top: 0, width, height }).raw()));
}

export async function compressWithSharp(
  sharp: LoadedSharp,
  picture: RawPicture,
  { format, quality }: Compression,
): Promise<Uint8Array> {
  const image = fromRaw(sharp, picture);
  // Better Huffman tables would take time and change no pixel.
  const encoder =
    format === 'jpeg'
      ? image.jpeg({ quality, chromaSubsampling: '4:2:0', optimiseCoding: false })
      : image.webp({ quality });
  return bytesOf(encoder);
}

function fromRaw(sharp: LoadedSharp, { width, height, data }: RawPicture): Sharp {
  return sharp(data, { raw: { width, height, channels: 3 }, limitInputPixels: false });
}

function bytesOf(image: Sharp): Promise<Uint8Array> {
  return image.toBuffer().catch((error: unknown) => {
    throw faultInText(error) ?? error;
  });
}
