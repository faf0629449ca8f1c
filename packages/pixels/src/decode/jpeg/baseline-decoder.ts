import { type Box, boxArea, type Size } from '@maskline/core';
import type { Platform } from '../../platform.js';
import { codedFault } from '../../system-faults.js';
import { WasmInstance } from '../../wasm-instance.js';
import { wholeOf } from '../coverage.js';
import type { Rgb, Shrink } from '../decoded.js';
import { readBaselineHeader } from './baseline-header.js';

export interface ReducedRgb extends Rgb {
  readonly shrink: Shrink;
  /** Whether any pixels were left out. */
  readonly isPartial: boolean;
}

/** The exports of assembly/jpeg. */
interface Kernel {
  readonly memory: WebAssembly.Memory;
  loadFile(length: number, mcusAcross: number, mcusDown: number): number;
  addComponent(across: number, down: number, blockSize: number, quantization: number, dc: number, ac: number): void;
  start(left: number, top: number, right: number, bottom: number, scanStart: number, restartInterval: number): number;
  nextLines(): number;
}

/** The kernel holds a file twice, in memory that is slow to go. */
const MAX_FILE_BYTES = 32 * 2 ** 20;
/** libjpeg's limit. */
const MAX_SIDE = 65500;
/** libjpeg does not interpolate chroma in images narrower than this. */
const MIN_UPSAMPLED_WIDTH = 5;

export class BaselineDecoder {
  private readonly wasm: WasmInstance<Kernel>;

  constructor(platform: Pick<Platform, 'loadWasm'>) {
    this.wasm = new WasmInstance(() => platform.loadWasm('jpeg'));
  }

  /**
   * Decodes the ordinary JPEG on the calling thread, to the same pixels as libjpeg, and says how far it reduced them.
   * Undefined for anything unusual or damaged, which is left for the platform to decode or refuse.
   * With a `part` of the result, its other pixels may hold anything. The whole file is still checked.
   */
  decode(
    bytes: Uint8Array,
    mostShrink: Shrink,
    allocate: (byteLength: number, shrink: Shrink) => Uint8Array,
    part?: Box,
  ): ReducedRgb | undefined {
    const header = bytes.length <= MAX_FILE_BYTES && readBaselineHeader(bytes);
    if (!header || Math.max(header.width, header.height) > MAX_SIDE) return undefined;
    const [luma, ...chroma] = header.components;
    // Chroma that is halved one way only would be stretched from one sample a block, without interpolation.
    const shrink = mostShrink === 8 && luma.across !== luma.down ? 4 : mostShrink;
    const [width, height] = [Math.ceil(header.width / shrink), Math.ceil(header.height / shrink)];
    const lumaSize = 8 / shrink;
    // Chroma that is halved both ways is reduced less, in place of being upsampled.
    const chromaSize = luma.across === 2 && luma.down === 2 ? Math.min(2 * lumaSize, 8) : lumaSize;
    if (luma.across * lumaSize > chromaSize && width < MIN_UPSAMPLED_WIDTH) return undefined;

    const mcu = { width: luma.across * lumaSize, height: luma.down * lumaSize };
    const [columns, rows] = [Math.ceil(width / mcu.width), Math.ceil(height / mcu.height)];
    const window = part ? wholeMcus(part, mcu, { width, height }) : wholeOf({ width, height });

    const kernel = this.wasm.forJob(2 * bytes.length);
    const file = growing(() => kernel.loadFile(bytes.length, columns, rows));
    new Uint8Array(kernel.memory.buffer).set(bytes, file);
    for (const component of [luma, ...chroma]) {
      const { across, down, quantization, dc, ac } = component;
      growing(() =>
        kernel.addComponent(across, down, component === luma ? lumaSize : chromaSize, quantization, dc, ac),
      );
    }
    const strip = growing(() => kernel.start(...window, header.scanStart, header.restartInterval));
    const rgb = { width, height, data: allocate(width * height * 3, shrink) };
    const isPartial = boxArea(window) < width * height;
    return collectLines(kernel, strip, rows, rgb, window) ? { ...rgb, shrink, isPartial } : undefined;
  }
}

/** The kernel takes a window for an image of its own, whose outermost pixels lack the chroma beyond. So it gets one more. */
function wholeMcus([left, top, right, bottom]: Box, mcu: Size, { width, height }: Size): Box {
  if (left >= right || top >= bottom) return [0, 0, 0, 0];
  const before = (edge: number, step: number): number => Math.floor(Math.max(edge - 1, 0) / step) * step;
  const after = (edge: number, step: number, side: number): number =>
    Math.min(Math.ceil((edge + 1) / step) * step, side);
  return [
    before(left, mcu.width),
    before(top, mcu.height),
    after(right, mcu.width, width),
    after(bottom, mcu.height, height),
  ];
}

/** For the calls that take memory in the kernel, which stops at `unreachable` when it gets none. */
function growing<T>(call: () => T): T {
  try {
    return call();
  } catch (error) {
    throw error instanceof WebAssembly.RuntimeError && error.message === 'unreachable'
      ? codedFault('ENOMEM', error)
      : error;
  }
}

/** A call for each strip keeps the strip in the processor's cache, and lets V8 swap in optimised code early. */
function collectLines(kernel: Kernel, strip: number, mcuRows: number, { width, data }: Rgb, window: Box): boolean {
  const { buffer } = kernel.memory;
  const lineBytes = 3 * (window[2] - window[0]);
  for (let row = 0, at = 3 * (window[1] * width + window[0]); row < mcuRows; row++) {
    const lines = kernel.nextLines();
    if (lines < 0) return false;
    // Whole lines go as one.
    const run = lineBytes === 3 * width ? lines : 1;
    for (let line = 0; line < lines; line += run, at += 3 * width * run) {
      data.set(new Uint8Array(buffer, strip + line * lineBytes, run * lineBytes), at);
    }
  }
  return true;
}
