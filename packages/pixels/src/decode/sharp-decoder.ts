import type { Metadata, Sharp } from 'sharp';
import type { Rgb } from './decoded.js';
import type { Header, ImageFormat } from './header.js';
import { brokenImage, decoderFailed, unsupportedImage } from './image-errors.js';
import { loadSharp } from './load-sharp.js';

/** Stored values, as Pillow gives them. `error` forgives stray bytes but not a cut. The pixel limit is our own. */
const INPUT = { ignoreIcc: true, failOn: 'error', limitInputPixels: false } as const;

const SIGNATURES: readonly (readonly [ImageFormat, RegExp])[] = [
  ['png', /^\x89PNG/],
  ['webp', /^RIFF.{4}WEBP/s],
  ['tiff', /^(II[*+]|MM.[*+])/s],
  ['gif', /^GIF8/],
  ['avif', /^.{4}ftyp(avi[fs]|.*avif)/s],
];

/** The format is told here, since libvips shares one error text between threads and would also draw SVG. */
export async function readSharpHeader(bytes: Buffer): Promise<Header> {
  const start = bytes.toString('latin1', 0, 32);
  const format = SIGNATURES.find(([, signature]) => signature.test(start))?.[0];
  if (!format) throw unsupportedImage(describeContent(start));
  const { width, height, orientation = 1, depth, space } = await readMetadata(bytes, format);
  if (depth !== 'uchar' && depth !== 'ushort') throw unsupportedImage(`an image with samples of type ${depth}`);
  return { width, height, orientation, format, bitDepth: depth === 'uchar' ? 8 : 16, cmyk: space === 'cmyk' };
}

async function readMetadata(bytes: Buffer, format: ImageFormat): Promise<Metadata> {
  const sharp = await loadSharp();
  try {
    return await sharp(bytes, INPUT).metadata();
  } catch (error) {
    throw decoderFailed(format, error);
  }
}

function describeContent(start: string): string {
  if (/^.{4}ftyp(hei|mif1)/s.test(start)) return 'a HEIC image';
  if (start.startsWith('version https://git-lfs')) return 'a Git LFS pointer (git lfs pull fetches the image)';
  return `a file that starts with ${JSON.stringify(start.slice(0, 16).replace(/[^ -~]/g, '.'))}`;
}

export async function decodeWithSharp(bytes: Buffer, header: Header, whiteLevel?: number): Promise<Rgb> {
  const { width, height, format, bitDepth, cmyk } = header;
  const sharp = await loadSharp();
  const channels = cmyk ? 4 : 3;
  const { data: samples, info } = await toStoredChannels(sharp(bytes, INPUT), header)
    .raw({ depth: bitDepth === 16 ? 'ushort' : 'uchar' })
    .toBuffer({ resolveWithObject: true })
    .catch((error: unknown) => Promise.reject(decoderFailed(format, error)));
  if (info.width !== width || info.height !== height) {
    throw brokenImage(format, `its header says ${width}x${height}, but it holds ${info.width}x${info.height}`);
  }
  if (info.channels !== channels) throw unsupportedImage(`an image with ${info.channels} colour channels`);
  const levels = bitDepth === 16 ? toEightBits(samples, whiteLevel) : plainBytes(samples);
  return { width, height, data: cmyk ? cmykToRgb(levels) : levels };
}

function toStoredChannels(image: Sharp, { bitDepth, cmyk }: Header): Sharp {
  // Left alone, sharp would send CMYK through a printer's profile.
  if (cmyk) return image.removeAlpha().pipelineColourspace('cmyk').toColourspace('cmyk');
  return image.removeAlpha().toColourspace(bitDepth === 16 ? 'rgb16' : 'srgb');
}

/** A Buffer's `slice` does not copy, which would surprise those who are promised a Uint8Array. */
const plainBytes = (bytes: Buffer): Uint8Array => new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);

function toEightBits(bytes: Buffer, whiteLevel?: number): Uint8Array {
  const samples = new Uint16Array(bytes.buffer, bytes.byteOffset, bytes.length / 2);
  const levels = new Uint8Array(samples.length);
  for (let i = 0; i < samples.length; i++) {
    levels[i] = whiteLevel ? Math.min(255, Math.round((samples[i] * 255) / whiteLevel)) : samples[i] >> 8;
  }
  return levels;
}

function cmykToRgb(inks: Uint8Array): Uint8Array {
  const rgb = new Uint8Array((inks.length / 4) * 3);
  for (let from = 0, to = 0; from < inks.length; from += 4) {
    const light = 255 - inks[from + 3];
    for (let channel = 0; channel < 3; channel++) rgb[to++] = ((255 - inks[from + channel]) * light + 127) / 255;
  }
  return rgb;
}
