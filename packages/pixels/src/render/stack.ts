import { type Box, canvasOutline, fillMask, type Layer, type PictureLayer, type Size } from '@maskline/core';
import { paintBytes, runsBox } from '@maskline/masks';
import { changedColor, type RowChange, rowChange } from './colors.js';
import { heap } from './heap.js';
import { kernels } from './kernels.js';
import { isAxisAligned, type PlacedPixels } from './placed-pixels.js';
import { copyRow, type Row, type RowSource, type ScratchRow, takeScratchRow } from './row.js';
import { isOnlyShifted, ShiftedSource } from './shifted-source.js';
import { SlantedSource } from './slanted-source.js';
import { Spans } from './spans.js';
import { UprightSource } from './upright-source.js';

export type PixelsOf = (layer: PictureLayer) => PlacedPixels;

class FlatSource implements RowSource {
  constructor(private readonly color: readonly number[]) {}

  write(_y: number, left: number, right: number, { planes, gain, bias }: Row): void {
    for (let c = 0; c < 3; c++)
      kernels.fillPlane(planes[c] + 4 * left, right - left, this.color[c] * gain[c] + bias[c]);
  }
}

interface Coat {
  readonly source: RowSource;
  readonly spans: Spans;
  readonly changes: readonly RowChange[];
  readonly opacity: number;
  /** The address of a bitmap of the canvas, or 0. */
  readonly alpha: number;
  /** Whether it hides what is beneath its spans. */
  readonly opaque: boolean;
}

/** Layers painted over black, a row at a time. */
export class Stack implements RowSource {
  private readonly coats: Coat[];
  private readonly scratch: ScratchRow;

  constructor(
    layers: readonly Layer[],
    private readonly size: Size,
    private readonly pixelsOf: PixelsOf,
  ) {
    const black: Layer = { kind: 'fill', color: [0, 0, 0], clip: canvasOutline(size), colors: [] };
    this.coats = [black, ...layers].flatMap((layer) => this.coat(layer) ?? []);
    this.scratch = takeScratchRow(size.width);
  }

  /** The top layer's own source if it hides all else, which saves the bookkeeping of each row. */
  simplest(): RowSource {
    const { source, spans, changes, opaque } = this.coats[this.coats.length - 1];
    return opaque && changes.length === 0 && spans.covers(this.size) ? source : this;
  }

  write(y: number, left: number, right: number, row: Row): void {
    const { coats } = this;
    for (const { spans } of coats) spans.moveTo(y, left, right);
    for (let i = 0; i < coats.length; i++) {
      let from = coats[i].spans.left;
      let to = coats[i].spans.right;
      // Ends that an opaque layer above will cover are not painted: most of a background, usually.
      for (let j = i + 1; j < coats.length && from < to; j++) {
        const { opaque, spans: above } = coats[j];
        if (!opaque || above.left >= above.right) continue;
        if (above.left <= from) from = Math.max(from, above.right);
        else if (above.right >= to) to = Math.min(to, above.left);
      }
      if (from < to) this.paint(coats[i], y, from, to, row);
    }
  }

  private paint(
    { source, changes, opacity, alpha, opaque }: Coat,
    y: number,
    left: number,
    right: number,
    row: Row,
  ): void {
    if (opaque && changes.length === 0) return source.write(y, left, right, row);
    const { scratch } = this;
    if (source.writeScratch) source.writeScratch(y, left, right, scratch);
    else source.write(y, left, right, scratch);
    for (const change of changes) change(scratch, left, right);
    if (opaque) return copyRow(scratch, left, right, row);
    const blend = alpha ? kernels.overMasked : kernels.over;
    const mask = alpha + y * this.size.width + left;
    for (let c = 0; c < 3; c++) {
      const top = scratch.planes[c] + 4 * left;
      blend(row.planes[c] + 4 * left, right - left, top, row.gain[c], row.bias[c], opacity, mask);
    }
  }

  /** Undefined if the layer shows on no pixel. */
  private coat(layer: Layer): Coat | undefined {
    const { width, height } = this.size;
    const runs = layer.alpha && fillMask(layer.alpha, this.size);
    const limit: Box | undefined = runs ? runsBox(runs) : [0, 0, width, height];
    const spans = limit && new Spans(layer.clip, limit);
    if (!spans || spans.isEmpty) return undefined;
    const alpha = runs ? heap.takeZeroed(width * height) : 0;
    if (runs) paintBytes(runs, heap.bytes.subarray(alpha, alpha + width * height), width);
    const { opacity = 1 } = layer;
    const changes = layer.kind === 'fill' ? [] : layer.colors.map(rowChange);
    return { source: this.source(layer, spans.bounds), spans, changes, opacity, alpha, opaque: opacity === 1 && !runs };
  }

  private source(layer: Layer, bounds: Box): RowSource {
    if (layer.kind === 'fill') return new FlatSource(changedColor(layer.color, layer.colors));
    if (layer.kind === 'group') return new Stack(layer.layers, this.size, this.pixelsOf);
    const pixels = this.pixelsOf(layer);
    if (isOnlyShifted(pixels)) return new ShiftedSource(pixels, bounds);
    return isAxisAligned(pixels) ? new UprightSource(pixels, bounds) : new SlantedSource(pixels, this.size.width);
  }
}
