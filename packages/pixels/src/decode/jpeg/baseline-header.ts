import type { Size } from '@maskline/core';
import { bigEndian } from '../../bytes.js';
import { isJpeg, Marker, readSegments, type Segment } from './segments.js';
import { readHuffmanTables, readQuantizationTables, type Tables } from './tables.js';

export interface Component {
  /** Blocks in one MCU, the unit in which a scan interleaves its components. */
  readonly across: number;
  readonly down: number;
  /** Where its tables start in the file. */
  readonly quantization: number;
  readonly dc: number;
  readonly ac: number;
}

export interface BaselineHeader extends Size {
  /** Grey, or Y, Cb and Cr. */
  readonly components: readonly Component[];
  readonly restartInterval: number;
  readonly scanStart: number;
}

const AC_CLASS = 0x10;
const ADOBE_TRANSFORM = 11;
const ADOBE_YCC = 1;

const isMetadata = (marker: number): boolean => marker >> 4 === 0xe || marker === Marker.comment;

/** The header of a well-formed, single-scan, grey or YCbCr JPEG with common subsampling. Else undefined. */
export function readBaselineHeader(bytes: Uint8Array): BaselineHeader | undefined {
  if (!isJpeg(bytes)) return undefined;
  const quantization: Tables = new Map();
  const huffman: Tables = new Map();
  let frame: Uint8Array | undefined;
  let restartInterval = 0;
  let previousEnd = 2;

  for (const segment of readSegments(bytes) ?? []) {
    const { marker, body, end } = segment;
    if (end - body.length - 4 !== previousEnd) return undefined;
    previousEnd = end;
    if (marker === Marker.startOfScan) {
      const components = frame && readComponents(frame, body, quantization, huffman);
      if (!frame || !components) return undefined;
      return {
        width: bigEndian(frame, 3, 2),
        height: bigEndian(frame, 1, 2),
        components,
        restartInterval,
        scanStart: end,
      };
    }
    if ((marker === Marker.baselineFrame || marker === Marker.extendedFrame) && !frame) frame = body;
    else if (marker === Marker.restartInterval && body.length === 2) restartInterval = bigEndian(body, 0, 2);
    else if (!readOtherSegment(segment, quantization, huffman)) return undefined;
  }
  return undefined;
}

function readOtherSegment(segment: Segment, quantization: Tables, huffman: Tables): boolean {
  const { marker, body } = segment;
  if (marker === Marker.quantizationTables) return readQuantizationTables(segment, quantization);
  if (marker === Marker.huffmanTables) return readHuffmanTables(segment, huffman);
  if (marker === Marker.adobe) return body[ADOBE_TRANSFORM] === ADOBE_YCC;
  return isMetadata(marker);
}

function readComponents(
  frame: Uint8Array,
  scan: Uint8Array,
  quantizations: Tables,
  huffman: Tables,
): Component[] | undefined {
  const count = frame[5];
  if (frame[0] !== 8 || (count !== 1 && count !== 3) || frame.length !== 6 + 3 * count) return undefined;
  // The scan must hold every component, and coefficients 0 to 63 in full.
  if (scan[0] !== count || scan.length !== 4 + 2 * count || bigEndian(scan, 1 + 2 * count, 3) !== 0x003f00) {
    return undefined;
  }
  const components: Component[] = [];
  for (let index = 0; index < count; index++) {
    const [id, sampling, quantizationId] = frame.subarray(6 + 3 * index);
    const [scanId, tableIds] = scan.subarray(1 + 2 * index);
    // Other ids can mean other colour spaces.
    if (id !== scanId || frame[6] > 1 || id !== frame[6] + index) return undefined;
    if (!(index === 0 ? [0x11, 0x12, 0x21, 0x22] : [0x11]).includes(sampling)) return undefined;
    const quantization = quantizations.get(quantizationId);
    const dc = huffman.get(tableIds >> 4);
    const ac = huffman.get(AC_CLASS | (tableIds & 15));
    if (!quantization || !dc || !ac) return undefined;
    // A component alone is never interleaved, whatever its sampling says.
    const [across, down] = count === 1 ? [1, 1] : [sampling >> 4, sampling & 15];
    components.push({ across, down, quantization, dc, ac });
  }
  return components;
}
