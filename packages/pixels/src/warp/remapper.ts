import type { Color, RawPicture } from '@maskline/core';
import type { Mesh } from '@maskline/masks';
import type { Platform } from '../platform.js';
import { WasmInstance } from '../wasm-instance.js';

/** The exports of assembly/remap. */
interface Kernels extends Record<'placeRow' | 'planRow' | 'sampleRow', (...args: number[]) => number> {
  readonly memory: WebAssembly.Memory;
  heapBase(): number;
}

const PAGE_BYTES = 65536;

/** As in the kernels. */
const FILL_OFFSET = 4;

/** Resamples pictures by meshes. */
export class Remapper {
  private readonly wasm: WasmInstance<Kernels>;

  constructor(platform: Pick<Platform, 'loadWasm'>) {
    this.wasm = new WasmInstance(() => platform.loadWasm('remap'));
  }

  /** The result may take over the picture's bytes. */
  remap(picture: RawPicture, mesh: Mesh, fill: Color): RawPicture {
    const { width, height, step, columns, rows } = mesh;
    const { width: right, height: bottom } = picture;
    const [rowBytes, outBytes, lineBytes] = [3 * picture.width, 3 * width * height, 4 * step * columns];
    const lengths = [
      FILL_OFFSET,
      picture.data.length + rowBytes,
      mesh.nodes.byteLength,
      lineBytes,
      lineBytes,
      3 * lineBytes,
      3 * width,
    ];
    const kernels = this.wasm.forJob(lengths.reduce((sum, length) => sum + length));
    const [, rgb, nodes, xs, ys, plan, out] = layOut(kernels, lengths);
    const bytes = new Uint8Array(kernels.memory.buffer);
    bytes.set(fill.map(Math.round), rgb - FILL_OFFSET);
    bytes.set(picture.data, rgb);
    new Float32Array(bytes.buffer, nodes).set(mesh.nodes);
    const outRow = bytes.subarray(out, out + 3 * width);
    const data = picture.data.length === outBytes ? picture.data : new Uint8Array(outBytes);
    for (let y = 0; y < height; y++) {
      const [above, down] = [nodes + 8 * Math.floor(y / step), (y % step) / step];
      const isInside = kernels.placeRow(xs, ys, above, 8 * (rows + 1), columns, step, down, right, bottom);
      kernels.planRow(plan, xs, ys, width, right, bottom, isInside);
      kernels.sampleRow(out, plan, width, rgb, rowBytes);
      data.set(outRow, y * outRow.length);
    }
    return { kind: 'raw', width, height, data };
  }
}

/** An address for each length, on a cache line of its own and with room for a kernel's overrun. */
function layOut(kernels: Kernels, lengths: readonly number[]): number[] {
  const padded = (bytes: number): number => 64 * Math.ceil(bytes / 64) + 64;
  let top = padded(kernels.heapBase());
  const addresses = lengths.map((length) => (top += padded(length)) - padded(length));
  const missing = top - kernels.memory.buffer.byteLength;
  if (missing > 0) kernels.memory.grow(Math.ceil(missing / PAGE_BYTES));
  return addresses;
}
