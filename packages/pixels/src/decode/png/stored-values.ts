// sharp turns indices into colours and cannot be called without waiting, and PNG readers in JavaScript take longer over
// a map than the rest of its sample takes. So the platform inflates, and the rows are read here.
import { MasklineError, type Size } from '@maskline/core';
import { bigEndian, signatureOf } from '../../bytes.js';
import type { Codecs } from '../../platform.js';
import { isBmp } from '../bmp.js';
import { brokenImage, checkPixelLimit } from '../image-errors.js';
import { isJpeg } from '../jpeg/segments.js';
import { otherFormatOf } from '../other-formats.js';
import { unfilter } from './unfilter.js';

/** A PNG's values as they are stored: row by row, with a pixel's channels together. */
export interface PngValues extends Size {
  /** 1 for grey levels or a palette's indices, 2 for grey and alpha, 3 for RGB and 4 for RGBA. */
  readonly channels: number;
  /** A Uint16Array for a 16-bit file. */
  readonly data: Uint8Array | Uint16Array;
  /** Where the values are indices: red, green and blue for each. */
  readonly palette?: Uint8Array;
}

const SIGNATURE = '\x89PNG\r\n\x1a\n';
const INDEXED = 3;
/** By colour type. */
const FORMS: Record<number, { channels: number; depths: readonly number[] } | undefined> = {
  0: { channels: 1, depths: [1, 2, 4, 8, 16] },
  2: { channels: 3, depths: [8, 16] },
  [INDEXED]: { channels: 1, depths: [1, 2, 4, 8] },
  4: { channels: 2, depths: [8, 16] },
  6: { channels: 4, depths: [8, 16] },
};

/** The first column and row of each pass, and its steps across and down. */
// prettier-ignore
const INTERLACED = [[0, 0, 8, 8], [4, 0, 8, 8], [0, 4, 4, 8], [2, 0, 4, 4], [0, 2, 2, 4], [1, 0, 2, 2], [0, 1, 1, 2]];
const PLAIN = [[0, 0, 1, 1]];

export function readPngValues(codecs: Pick<Codecs, 'inflate'>, bytes: Uint8Array): PngValues {
  if (signatureOf(bytes, 8) !== SIGNATURE) throw notPng(bytes);
  const { header, palette, parts } = chunksOf(bytes);
  const [width, height] = [bigEndian(header, 0, 4), bigEndian(header, 4, 4)];
  const [depth, colorType, , , interlace] = header.subarray(8);
  const form = FORMS[colorType];
  if (!form?.depths.includes(depth) || width * height === 0) throw brokenImage('png', 'its header is not valid');
  checkPixelLimit({ width, height });
  const { channels } = form;
  const passes = (interlace ? INTERLACED : PLAIN).flatMap(([left, top, across, down]) => {
    const [columns, rows] = [Math.ceil((width - left) / across), Math.ceil((height - top) / down)];
    const rowBytes = Math.ceil((columns * channels * depth) / 8);
    return columns > 0 && rows > 0 ? [{ left, top, across, down, columns, rows, rowBytes }] : [];
  });
  const length = passes.reduce((sum, { rows, rowBytes }) => sum + rows * (rowBytes + 1), 0);
  let rest = codecs.inflate(parts, length);
  if (rest.length < length) throw brokenImage('png', 'it has too few rows');

  const about = { width, height, channels, ...(colorType === INDEXED && { palette }) };
  const step = Math.ceil((channels * depth) / 8);
  if (!interlace && depth === 8) return { ...about, data: unfilter(rest, height, width * channels, step) };
  const data = new (depth === 16 ? Uint16Array : Uint8Array)(width * height * channels);
  for (const { left, top, across, down, columns, rows, rowBytes } of passes) {
    const packed = unfilter(rest, rows, rowBytes, step);
    for (let row = 0; row < rows; row++) {
      const values = packed.subarray(row * rowBytes, (row + 1) * rowBytes);
      const target = data.subarray(((top + row * down) * width + left) * channels);
      unpackRow(values, depth, columns, channels, target, across * channels);
    }
    rest = rest.subarray(rows * (rowBytes + 1));
  }
  return { ...about, data };
}

/** Values are stored with their highest bits first, and share bytes below 8 bits. */
function unpackRow(
  row: Uint8Array,
  depth: number,
  columns: number,
  channels: number,
  target: PngValues['data'],
  stride: number,
): void {
  const most = (1 << depth) - 1;
  for (let channel = 0; channel < channels; channel++) {
    const end = columns * stride;
    if (depth === 16) {
      for (let to = channel, at = 2 * channel; to < end; to += stride, at += 2 * channels) {
        target[to] = (row[at] << 8) | row[at + 1];
      }
    } else {
      for (let to = channel, bit = channel * depth; to < end; to += stride, bit += channels * depth) {
        target[to] = (row[bit >>> 3] >> (8 - depth - (bit & 7))) & most;
      }
    }
  }
}

/** The checksums of chunks are passed over: the compressed pixels have their own. */
function chunksOf(bytes: Uint8Array): { header: Uint8Array; palette?: Uint8Array; parts: Uint8Array[] } {
  let header: Uint8Array | undefined;
  let palette: Uint8Array | undefined;
  const parts: Uint8Array[] = [];
  for (let at = SIGNATURE.length; at + 8 <= bytes.length;) {
    const type = signatureOf(bytes.subarray(at + 4), 4);
    if (type === 'IEND') break;
    const content = bytes.subarray(at + 8, at + 8 + bigEndian(bytes, at, 4));
    if (type === 'IHDR') header ??= content;
    else if (type === 'PLTE') palette = new Uint8Array(content);
    else if (type === 'IDAT') parts.push(content);
    at += content.length + 12;
  }
  if (!header || parts.length === 0) throw brokenImage('png', 'it has no pixels');
  return { header, palette, parts };
}

function notPng(bytes: Uint8Array): MasklineError {
  if (bytes.length === 0) return brokenImage('png', 'the file is empty');
  const format = isJpeg(bytes) ? 'jpeg' : isBmp(bytes) ? 'bmp' : otherFormatOf(bytes);
  if (format === 'png') return brokenImage('png', 'its signature is damaged');
  const actual = `a ${format.toUpperCase()}`;
  const wayOut =
    format === 'jpeg'
      ? 'whose compression changes the values; export the labels again as PNG, since converting this file cannot mend them'
      : 'which is not read; convert it to PNG';
  return new MasklineError('NOT_A_PNG', `the map is ${actual}, ${wayOut}`, { expected: 'a PNG', actual });
}
