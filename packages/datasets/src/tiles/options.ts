import type { Size, SizeOption } from '@maskline/core';
import { badOption, expectBetween, expectInteger, toSize } from '@maskline/core/plugin';

export interface TiledOptions {
  readonly size: SizeOption;
  /** The least number of pixels that neighbours share. Default 0. */
  readonly overlap?: number;
  /** The share of the tiles with no instance that an epoch of training has, drawn anew each time. Default 0.25. */
  readonly keepEmpty?: number;
  /** How many images have their tiles shuffled together. Default: as many as hold 64 megapixels, from 1 to 256. */
  readonly pool?: number;
}

/** The options of `tiled`, for a dataset that is opened as tiles. */
export interface TileDataOptions {
  /** Makes each tile of this size one sample. */
  readonly tiles?: SizeOption;
  readonly tileOverlap?: number;
  readonly keepEmptyTiles?: number;
  readonly tilePool?: number;
}

export interface Tiling extends Size {
  readonly overlap: number;
  readonly keepEmpty: number;
  readonly pool?: number;
}

type Names = Readonly<Record<keyof TiledOptions, string>>;

const OWN_NAMES: Names = { size: 'size', overlap: 'overlap', keepEmpty: 'keepEmpty', pool: 'pool' };
const DATA_NAMES: Names = { size: 'tiles', overlap: 'tileOverlap', keepEmpty: 'keepEmptyTiles', pool: 'tilePool' };

/** The side of the largest square that can be rendered. */
const LONGEST_SIDE = 2 ** 14;

export function toTiling(stage: string, options: TiledOptions, names = OWN_NAMES): Tiling {
  const { size, overlap = 0, keepEmpty = 0.25, pool } = options;
  const { width, height } = toSize(stage, names.size, size);
  expectInteger(stage, names.size, Math.max(width, height), 1, LONGEST_SIDE);
  expectInteger(stage, names.overlap, overlap, 0, Math.min(width, height) - 1);
  expectBetween(stage, names.keepEmpty, keepEmpty, 0, 1);
  if (pool !== undefined) expectInteger(stage, names.pool, pool, 1);
  return { width, height, overlap, keepEmpty, pool };
}

/** Checks the data options that are about tiles, and gives them apart from the others. */
export function takeTiling<Options extends TileDataOptions>(
  stage: string,
  { tiles: size, tileOverlap: overlap, keepEmptyTiles: keepEmpty, tilePool: pool, ...others }: Options,
): { tiling?: Tiling; others: Omit<Options, keyof TileDataOptions> } {
  if (size !== undefined) return { tiling: toTiling(stage, { size, overlap, keepEmpty, pool }, DATA_NAMES), others };
  for (const [key, value] of Object.entries({ overlap, keepEmpty, pool })) {
    if (value !== undefined) throw badOption(stage, DATA_NAMES[key as keyof Names], 'given with `tiles`', value);
  }
  return { others };
}
