import { encodeImage } from '@maskline/pixels';
import { svgText } from './svg.js';
import { type Tile, TILE_SIDE } from './tile.js';

export interface CaptionedTile extends Tile {
  readonly caption: string;
}

/** An image of the dataset, and what the pipeline made of it. */
export type Pair = readonly [source: CaptionedTile, result: CaptionedTile];

const PAIRS_IN_A_ROW = 2;
const CAPTION_HEIGHT = 18;
const GAP_IN_PAIR = 6;
const MARGIN = 16;
const BACKGROUND_LEVEL = 32;

const PAIR_WIDTH = 2 * TILE_SIDE + GAP_IN_PAIR + MARGIN;
const PAIR_HEIGHT = CAPTION_HEIGHT + TILE_SIDE + MARGIN / 2;

/** Lays the pairs out as a PNG. */
export function drawSheet(pairs: readonly Pair[]): Promise<Uint8Array> {
  const width = MARGIN + Math.min(pairs.length, PAIRS_IN_A_ROW) * PAIR_WIDTH;
  const height = MARGIN + Math.ceil(pairs.length / PAIRS_IN_A_ROW) * PAIR_HEIGHT;
  const data = new Uint8Array(width * height * 3).fill(BACKGROUND_LEVEL);
  const overlays = pairs.flatMap((pair, index) =>
    pair.map(({ picture, marks, caption }, side) => {
      const left = MARGIN + (index % PAIRS_IN_A_ROW) * PAIR_WIDTH + side * (TILE_SIDE + GAP_IN_PAIR);
      const top = MARGIN / 2 + Math.floor(index / PAIRS_IN_A_ROW) * PAIR_HEIGHT + CAPTION_HEIGHT;
      const rowBytes = 3 * picture.width;
      for (let y = 0; y < picture.height; y++) {
        data.set(picture.data.subarray(y * rowBytes, (y + 1) * rowBytes), 3 * ((top + y) * width + left));
      }
      const heading = svgText(caption, 0, CAPTION_HEIGHT - 5, '#ddd');
      return viewport(left, top - CAPTION_HEIGHT, CAPTION_HEIGHT, heading) + viewport(left, top, TILE_SIDE, marks);
    }),
  );
  const overlaySvg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">${overlays.join('')}</svg>`;
  return encodeImage({ kind: 'raw', width, height, data }, { format: 'png', overlaySvg });
}

/** Cuts off what would run into the next tile. */
const viewport = (x: number, y: number, height: number, content: string): string =>
  `<svg x="${x}" y="${y}" width="${TILE_SIDE}" height="${height}">${content}</svg>`;
