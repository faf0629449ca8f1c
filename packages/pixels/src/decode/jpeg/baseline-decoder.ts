import type { Platform } from '../../platform.js';
import { codedFault } from '../../system-faults.js';
import { WasmInstance } from '../../wasm-instance.js';
import type { Rgb, Shrink } from '../decoded.js';
import { readBaselineHeader } from './baseline-header.js';

export interface ReducedRgb extends Rgb {
  readonly shrink: Shrink;
}

/** The exports of assembly/jpeg. */
interface Kernel {
  readonly memory: WebAssembly.Memory;
  loadFile(length: number, mcusAcross: number): number;
  addComponent(across: number, down: number, blockSize: number, quantization: number, dc: number, ac: number): void;
  start(width: number, height: number, scanStart: number, restartInterval: number): number;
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
   */
  decode(
    bytes: Uint8Array,
    mostShrink: Shrink,
    allocate: (byteLength: number, shrink: Shrink) => Uint8Array,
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

    const kernel = this.wasm.forJob(2 * bytes.length);
    const file = growing(() => kernel.loadFile(bytes.length, Math.ceil(header.width / (8 * luma.across))));
    new Uint8Array(kernel.memory.buffer).set(bytes, file);
    for (const component of [luma, ...chroma]) {
      const { across, down, quantization, dc, ac } = component;
      growing(() =>
        kernel.addComponent(across, down, component === luma ? lumaSize : chromaSize, quantization, dc, ac),
      );
    }
    const strip = growing(() => kernel.start(width, height, header.scanStart, header.restartInterval));
    const data = allocate(width * height * 3, shrink);
    return collectLines(kernel, strip, data, height) ? { width, height, data, shrink } : undefined;
  }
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
function collectLines(kernel: Kernel, strip: number, data: Uint8Array, height: number): boolean {
  const { buffer } = kernel.memory;
  const lineBytes = data.length / height;
  for (let y = 0; y < height;) {
    const lines = kernel.nextLines();
    if (lines < 0) return false;
    data.set(new Uint8Array(buffer, strip, lines * lineBytes), y * lineBytes);
    y += lines;
  }
  return true;
}
