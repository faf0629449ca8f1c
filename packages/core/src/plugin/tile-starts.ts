/** Where tiles begin along one side. The last moves back to end at the edge, and a side shorter than a tile has one. */
export function tileStarts(side: number, tile: number, overlap: number): number[] {
  const length = tileCount(side, tile, overlap);
  return Array.from({ length }, (_, index) => Math.min(index * (tile - overlap), Math.max(side - tile, 0)));
}

export const tileCount = (side: number, tile: number, overlap: number): number =>
  Math.ceil(Math.max(side - tile, 0) / (tile - overlap)) + 1;
