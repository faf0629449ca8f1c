import { type Box, canvasOutline, fillMask, type Layer, type PictureLayer, type Size } from '@maskline/core';
import { paintBytes, runsBox } from '@maskline/masks';
import { changedColor, type Recolor, recolor } from './colors.js';
import type { Heap } from './heap.js';
import { isAxisAligned, type PlacedPixels } from './placed-pixels.js';
import { type Rows, type RowSource, ScratchRows } from './rows.js';
import { isOnlyShifted, ShiftedSource } from './shifted-source.js';
import { SlantedSource } from './slanted-source.js';
import { Spans } from './spans.js';
import { UprightSource } from './upright-source.js';

export type PixelsOf = (layer: PictureLayer) => PlacedPixels;

/** Three planes of this many f32 stay in the first-level cache. */
const SCRATCH_PIXELS = 1280;

class FlatSource implements RowSource {
  readonly writes = 'any';

  constructor(
    private readonly heap: Heap,
    private readonly color: readonly number[],
  ) {}

  write({ address }: Rows, left: number, top: number, right: number, bottom: number): void {
    const { color } = this;
    this.heap.kernels.fillRows(address, left, top, right, bottom, color[0], color[1], color[2]);
  }
}

interface Coat {
  readonly source: RowSource;
  readonly spans: Spans;
  readonly changes: readonly Recolor[];
  readonly opacity: number;
  /** The address of a bitmap of the canvas, or 0. */
  readonly alpha: number;
  /** Whether it hides what is beneath its spans. */
  readonly opaque: boolean;
  /** Whether its source can write the output itself. */
  readonly direct: boolean;
  /** With which its source makes the changes itself in rows of bytes, or 0. */
  readonly byteColors: number;
}

/** Layers painted over black, in bands of rows whose spans are the same. */
export class Stack implements RowSource {
  readonly writes: 'any' | 'floats';
  private readonly coats: Coat[];
  /** Only for coats that are not direct. */
  private readonly scratch?: ScratchRows;

  constructor(
    private readonly heap: Heap,
    layers: readonly Layer[],
    private readonly size: Size,
    private readonly pixelsOf: PixelsOf,
  ) {
    const black: Layer = { kind: 'fill', color: [0, 0, 0], clip: canvasOutline(size), colors: [] };
    this.coats = [black, ...layers].map((layer) => this.coat(layer)).filter((coat) => coat !== undefined);
    const capacity = Math.max(size.width, SCRATCH_PIXELS);
    if (this.coats.some(({ direct }) => !direct)) this.scratch = new ScratchRows(heap, capacity);
    const blends = this.coats.some(({ source, direct, opaque }) => !opaque || (direct && source.writes !== 'any'));
    this.writes = blends ? 'floats' : 'any';
  }

  /** The top layer's own source if it hides all else, which saves the bookkeeping of each row. */
  simplest(): RowSource {
    const { source, spans, direct } = this.coats[this.coats.length - 1];
    return direct && spans.covers(this.size) ? source : this;
  }

  write(rows: Rows, left: number, top: number, right: number, bottom: number): void {
    const { coats } = this;
    for (let y = top; y < bottom;) {
      let end = bottom;
      for (const { spans } of coats) {
        spans.moveTo(y, left, right);
        end = Math.min(end, spans.sameUntil(y));
      }
      for (let i = 0; i < coats.length; i++) {
        this.paintShown(coats[i], i + 1, rows, coats[i].spans.left, y, coats[i].spans.right, end);
      }
      y = end;
    }
  }

  /** Paints a rectangle of a coat, less what the opaque coats from `firstAbove` on will cover. */
  private paintShown(
    coat: Coat,
    firstAbove: number,
    rows: Rows,
    left: number,
    top: number,
    right: number,
    bottom: number,
  ): void {
    const { coats } = this;
    for (let i = firstAbove; i < coats.length && left < right; i++) {
      const { opaque, spans: above } = coats[i];
      if (!opaque || above.left >= above.right) continue;
      if (above.left <= left) {
        left = Math.max(left, above.right);
      } else if (above.right >= right) {
        right = Math.min(right, above.left);
      } else if (coat.source instanceof FlatSource) {
        // A picture is not split, since each part would filter its source rows anew.
        this.paintShown(coat, i + 1, rows, left, top, above.left, bottom);
        left = above.right;
      }
    }
    if (left >= right) return;
    const byteColors = rows.valueBytes === 1 ? coat.byteColors : 0;
    if (coat.direct || byteColors) coat.source.write(rows, left, top, right, bottom, byteColors);
    else this.paintThroughScratch(coat, rows, left, top, right, bottom);
  }

  private paintThroughScratch(coat: Coat, rows: Rows, left: number, top: number, right: number, bottom: number): void {
    const { source, changes, opacity, alpha, opaque } = coat;
    const { kernels } = this.heap;
    const scratch = this.scratch!;
    for (let y = top; y < bottom;) {
      const end = scratch.cover(left, y, right, bottom);
      source.write(scratch, left, y, right, end);
      kernels.clearBeyond(scratch.address, right, end - 1);
      for (let i = 0; i < changes.length; i++) changes[i](scratch, (end - y) * (right - left));
      if (opaque) kernels.putRows(rows.address, left, y, right, end, scratch.address);
      else kernels.overlayRows(rows.address, left, y, right, end, scratch.address, opacity, alpha, this.size.width);
      y = end;
    }
  }

  /** Undefined if the layer shows on no pixel. */
  private coat(layer: Layer): Coat | undefined {
    const { heap } = this;
    const { width, height } = this.size;
    const runs = layer.alpha && fillMask(layer.alpha, this.size);
    const limit: Box | undefined = runs ? runsBox(runs) : [0, 0, width, height];
    const spans = limit && new Spans(layer.clip, limit);
    if (!spans || spans.isEmpty) return undefined;
    const alpha = runs ? heap.takeZeroed(width * height) : 0;
    if (runs) paintBytes(runs, heap.bytes.subarray(alpha, alpha + width * height), width);
    const { opacity = 1 } = layer;
    const changes = layer.kind === 'fill' ? [] : layer.colors.flatMap((change) => recolor(heap, change));
    const opaque = opacity === 1 && !runs;
    const source = this.source(layer, spans.bounds);
    const direct = opaque && changes.length === 0 && source.writes !== 'scratch';
    const byteColors = opaque ? (source.byteColors?.(layer.colors) ?? 0) : 0;
    return { source, spans, changes, opacity, alpha, opaque, direct, byteColors };
  }

  private source(layer: Layer, bounds: Box): RowSource {
    const { heap } = this;
    if (layer.kind === 'fill') return new FlatSource(heap, changedColor(heap, layer.color, layer.colors));
    if (layer.kind === 'group') return new Stack(heap, layer.layers, this.size, this.pixelsOf);
    const pixels = this.pixelsOf(layer);
    if (isOnlyShifted(pixels)) return new ShiftedSource(heap, pixels, bounds);
    return isAxisAligned(pixels)
      ? new UprightSource(heap, pixels, bounds)
      : new SlantedSource(heap, pixels, this.size.width);
  }
}
