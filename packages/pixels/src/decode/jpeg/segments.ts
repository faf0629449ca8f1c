import { bigEndian } from '../../bytes.js';

export const Marker = {
  baselineFrame: 0xc0,
  extendedFrame: 0xc1,
  huffmanTables: 0xc4,
  firstRestart: 0xd0,
  startOfImage: 0xd8,
  endOfImage: 0xd9,
  startOfScan: 0xda,
  quantizationTables: 0xdb,
  restartInterval: 0xdd,
  jfif: 0xe0,
  exif: 0xe1,
  adobe: 0xee,
  comment: 0xfe,
} as const;

export interface Segment {
  readonly marker: number;
  /** Without the marker and the length. */
  readonly body: Uint8Array;
  /** Where the next segment, or the scan's data, starts in the file. */
  readonly end: number;
}

export const isJpeg = (bytes: Uint8Array): boolean => bytes[0] === 0xff && bytes[1] === Marker.startOfImage;

/** The codes from 0xc0 to 0xcf start a frame, but for three. */
export const isFrame = (marker: number): boolean => marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker);

const hasBody = (marker: number): boolean =>
  marker > 1 && marker < 0xff && (marker < Marker.firstRestart || marker > Marker.endOfImage);

/** The segments up to and including the first scan's header, or undefined if the bytes end before that. */
export function readSegments(bytes: Uint8Array): Segment[] | undefined {
  const segments: Segment[] = [];
  // Searching for the next marker skips the stray bytes that some phones leave between segments.
  for (let at = bytes.indexOf(0xff, 2); at >= 0 && at + 4 <= bytes.length; at = bytes.indexOf(0xff, at)) {
    const marker = bytes[++at];
    if (!hasBody(marker)) continue;
    const end = at + 1 + bigEndian(bytes, at + 1, 2);
    if (end > bytes.length) return undefined;
    segments.push({ marker, body: bytes.subarray(at + 3, end), end });
    if (marker === Marker.startOfScan) return segments;
    at = end;
  }
  return undefined;
}
