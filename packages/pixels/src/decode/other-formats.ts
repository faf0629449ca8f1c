import { signatureOf } from '../bytes.js';
import type { AllocatePixels, PixelPool } from '../memory/pixel-pool.js';
import type { Samples } from '../platform.js';
import type { Rgb } from './decoded.js';
import { brokenImage, unsupportedImage } from './image-errors.js';
import type { Header, ImageFormat } from './image-info.js';

const SIGNATURES: readonly (readonly [ImageFormat, RegExp])[] = [
  ['png', /^\x89PNG/],
  ['webp', /^RIFF.{4}WEBP/s],
  ['tiff', /^(II[*+]|MM.[*+])/s],
  ['gif', /^GIF8/],
  ['avif', /^.{4}ftyp(avi[fs]|.*avif)/s],
];

/** The format is told here, since libvips shares one error text between threads and would also draw SVG. */
export function otherFormatOf(bytes: Uint8Array): ImageFormat {
  const start = signatureOf(bytes, 32);
  const format = SIGNATURES.find(([, signature]) => signature.test(start))?.[0];
  if (!format) throw unsupportedImage(describeContent(start));
  return format;
}

function describeContent(start: string): string {
  if (/^.{4}ftyp(hei|mif1)/s.test(start)) return 'a HEIC image';
  if (start.startsWith('version https://git-lfs')) return 'a Git LFS pointer (git lfs pull fetches the image)';
  return `a file that starts with ${JSON.stringify(start.slice(0, 16).replace(/[^ -~]/g, '.'))}`;
}

interface Means {
  readonly pool: PixelPool;
  readonly allocate: AllocatePixels;
}

/** Makes 8-bit RGB of what the platform decodes. The pixels are the pool's. */
export async function toRgb(
  { pool, allocate }: Means,
  decode: () => Promise<Samples>,
  header: Header,
  whiteLevel?: number,
): Promise<Rgb> {
  const { width, height, format, bitDepth, cmyk } = header;
  const channels = cmyk ? 4 : 3;
  const stored = await pool.adopt((width * height * channels * bitDepth) / 8, decode);
  let data: Uint8Array | undefined;
  try {
    if (stored.width !== width || stored.height !== height) {
      throw brokenImage(format, `its header says ${width}x${height}, but it holds ${stored.width}x${stored.height}`);
    }
    if (stored.channels !== channels) throw unsupportedImage(`an image with ${stored.channels} colour channels`);
    data = bitDepth === 16 || cmyk ? allocate(width * height * 3) : stored.data;
    // Inks are narrowed in place.
    if (bitDepth === 16) toEightBits(stored.data, cmyk ? stored.data : data, whiteLevel);
    if (cmyk) cmykToRgb(stored.data, data);
    return { width, height, data };
  } finally {
    if (!data) pool.disown(stored.data.buffer);
    else if (data !== stored.data) pool.give(stored.data);
  }
}

function toEightBits(bytes: Uint8Array, levels: Uint8Array, whiteLevel?: number): void {
  const samples = new Uint16Array(bytes.buffer, bytes.byteOffset, bytes.length / 2);
  for (let i = 0; i < samples.length; i++) {
    levels[i] = whiteLevel ? Math.min(255, Math.round((samples[i] * 255) / whiteLevel)) : samples[i] >> 8;
  }
}

function cmykToRgb(inks: Uint8Array, rgb: Uint8Array): void {
  for (let from = 0, to = 0; to < rgb.length; from += 4) {
    const light = 255 - inks[from + 3];
    for (let channel = 0; channel < 3; channel++) rgb[to++] = ((255 - inks[from + channel]) * light + 127) / 255;
  }
}
