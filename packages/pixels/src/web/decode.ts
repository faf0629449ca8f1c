import { bigEndian, viewOf } from '../bytes.js';
import { readOrientation } from '../decode/exif.js';
import { brokenImage, decoderFailed, unsupportedImage } from '../decode/image-errors.js';
import type { Header, ImageFormat } from '../decode/image-info.js';
import { type PngValues, readPngValues } from '../decode/png/stored-values.js';
import type { Codecs, Samples } from '../platform.js';
import { exifPlaces } from './exif-places.js';

/** Offsets in a PNG. */
const Field = { width: 16, height: 20, depth: 24 };

export const refuseTiff = (): Promise<never> =>
  Promise.reject(unsupportedImage('a TIFF in a browser', undefined, 'PNG'));

export async function readHeaderInBrowser(bytes: Uint8Array | string, format: ImageFormat): Promise<Header> {
  if (format === 'tiff' || typeof bytes === 'string') return refuseTiff();
  const [exif] = exifPlaces(bytes, format);
  const known = { format, orientation: exif ? readOrientation(exif) : 1, cmyk: false };
  if (format === 'png') {
    if (bytes.length <= Field.depth) throw brokenImage(format, 'its header is incomplete');
    const [width, height] = [bigEndian(bytes, Field.width, 4), bigEndian(bytes, Field.height, 4)];
    return { ...known, width, height, bitDepth: Math.max(bytes[Field.depth], 8) };
  }
  return withBitmap(bytes, format, ({ width, height }) => ({ ...known, width, height, bitDepth: 8 }));
}

export async function decodeInBrowser(
  codecs: Pick<Codecs, 'inflate'>,
  bytes: Uint8Array,
  { format, bitDepth, cmyk }: Header,
): Promise<Samples> {
  // The browser gives only 8 bits.
  if (bitDepth === 16) return sixteenBitRgb(readPngValues(codecs, bytes));
  const frame = await withBitmap(bytes, format, (bitmap) => new VideoFrame(bitmap, { timestamp: 0 }));
  try {
    return await samplesOf(frame, cmyk);
  } finally {
    frame.close();
  }
}

/** A frame gives its values as they are, where a canvas would lose the colour under transparent parts. */
async function samplesOf(frame: VideoFrame, cmyk: boolean): Promise<Samples> {
  const { displayWidth: width, displayHeight: height, format } = frame;
  const red = format?.indexOf('R') ?? -1;
  if (red < 0) throw unsupportedImage(`an image that this browser holds as ${format}`, undefined, 'a baseline JPEG');
  const pixels = new Uint8Array(frame.allocationSize());
  await frame.copyTo(pixels);
  const channels = cmyk ? 4 : 3;
  const data = new Uint8Array(width * height * channels);
  // The browser has already made RGB of CMYK. Inks without black give that RGB back.
  const inverted = cmyk ? 255 : 0;
  for (let from = 0, to = 0; to < data.length; from += 4, to += channels) {
    data[to] = pixels[from + red] ^ inverted;
    data[to + 1] = pixels[from + 1] ^ inverted;
    data[to + 2] = pixels[from + 2 - red] ^ inverted;
  }
  return { width, height, channels, data };
}

async function withBitmap<T>(bytes: Uint8Array, format: ImageFormat, use: (bitmap: ImageBitmap) => T): Promise<T> {
  // A browser cannot be told to ignore an orientation, and whether to apply one depends on the labels.
  const stored = bytes.slice();
  for (const exif of exifPlaces(stored, format)) exif.fill(0);
  const options = { colorSpaceConversion: 'none', premultiplyAlpha: 'none' } as const;
  const bitmap = await createImageBitmap(new Blob([stored]), options).catch((error: unknown) => {
    throw decoderFailed(format, error);
  });
  try {
    return use(bitmap);
  } finally {
    bitmap.close();
  }
}

function sixteenBitRgb({ width, height, channels, data }: PngValues): Samples {
  const rgb = new Uint16Array(width * height * 3);
  const step = channels < 3 ? 0 : 1;
  for (let from = 0, to = 0; to < rgb.length; from += channels) {
    for (let channel = 0; channel < 3; channel++) rgb[to++] = data[from + channel * step];
  }
  return { width, height, channels: 3, data: viewOf(rgb) };
}
