import { type Box, type Instance, place, type Sample, settle, type Size, translation } from '@maskline/core';
import { createContext } from '@maskline/core/engine';
import { tileStarts } from '@maskline/core/plugin';
import type { Tiling } from './options.js';

/** The tiles of one image, numbered row by row. */
export class Grid {
  private readonly lefts: readonly number[];
  private readonly tops: readonly number[];

  constructor(
    private readonly image: Size,
    private readonly tiling: Tiling,
  ) {
    this.lefts = tileStarts(image.width, tiling.width, tiling.overlap);
    this.tops = tileStarts(image.height, tiling.height, tiling.overlap);
  }

  windowOf(tile: number): Box {
    const { image, tiling, lefts, tops } = this;
    const [left, top] = [lefts[tile % lefts.length], tops[Math.floor(tile / lefts.length)]];
    return [left, top, Math.min(left + tiling.width, image.width), Math.min(top + tiling.height, image.height)];
  }

  tilesUnder([x1, y1, x2, y2]: Box): number[] {
    const columns = this.reached(this.lefts, this.tiling.width, x1, x2);
    const rows = this.reached(this.tops, this.tiling.height, y1, y2);
    return rows.flatMap((row) => columns.map((column) => row * this.lefts.length + column));
  }

  private reached(starts: readonly number[], side: number, from: number, to: number): number[] {
    const found: number[] = [];
    const first = Math.max(Math.floor((from - side) / (side - this.tiling.overlap)), 0);
    for (let at = first; at < starts.length && starts[at] < to; at++) if (starts[at] + side > from) found.push(at);
    return found;
  }
}

/** An image with its instances sorted into tiles, so that a tile costs only as much as it holds. */
export class CutImage {
  private readonly byTile = new Map<number, Instance[]>();

  constructor(
    private readonly whole: Sample,
    private readonly grid: Grid,
    private readonly size: Size,
  ) {
    for (const instance of whole.instances) {
      for (const tile of grid.tilesUnder(instance.box)) {
        if (!this.byTile.get(tile)?.push(instance)) this.byTile.set(tile, [instance]);
      }
    }
  }

  /** Those whose boxes reach into the tile. */
  instancesOn(tile: number): readonly Instance[] {
    return this.byTile.get(tile) ?? [];
  }

  sampleOf(tile: number): Sample {
    const { whole, size } = this;
    const window = this.grid.windowOf(tile);
    // What this cut removes lies in other tiles and is no loss, so it goes to a tally that nobody reads.
    const part = { ...whole, instances: this.instancesOn(tile), context: createContext() };
    const cut = place(part, translation(0 - window[0], 0 - window[1]), size);
    const isHere = (instance: Instance): boolean =>
      instance.visibility === 1 || settle({ ...cut, instances: [instance] }).instances.length > 0;
    const source = { ...whole.source, window };
    return { ...cut, source, instances: cut.instances.filter(isHere), context: createContext() };
  }
}
