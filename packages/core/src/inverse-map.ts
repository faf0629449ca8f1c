import type { Mesh, PointMap } from '@maskline/masks';
import type { Size } from './geometry.js';

type Point = readonly [x: number, y: number];

// In source pixels: where a search stops, and how far off it may end at a kink or an edge of the map.
const EXACT = 1e-7;
const NEAR = 0.25;

/** In output pixels, for slopes. */
const NUDGE = 1 / 256;

const MOST_STEPS = 40;

/** Finds where a map, which leads from the output to the source, puts the source's points. */
export class InverseMap {
  /** Whether most of the image is mirrored. */
  readonly mirrored: boolean;
  /** Whether some of it is mirrored and some is not, so that a point may show twice. */
  readonly folded: boolean;
  /** Points mostly come next to each other, so a search starts where the last one ended. */
  private last?: Point;

  constructor(
    private readonly map: PointMap,
    private readonly mesh: Mesh,
    source: Size,
  ) {
    const { upright, mirrored } = countCells(mesh, source);
    this.mirrored = mirrored > upright;
    this.folded = mirrored > 0 && upright > 0;
  }

  /** On the canvas or off it. Nothing if the map never reaches the point. */
  find(x: number, y: number): Point | undefined {
    const nearby = this.last && !this.folded ? this.search(x, y, this.last) : undefined;
    const found = nearby ?? this.search(x, y, this.nearestNode(x, y));
    this.last = found ?? this.last;
    return found;
  }

  private nearestNode(x: number, y: number): Point {
    const { nodes, strips, rows, step } = this.mesh;
    let [least, nearest] = [Infinity, 0];
    strips.forEach(([x1, y1, x2, y2], column) => {
      // Of what no strip shows, every eighth gives a start that is good enough.
      if (column % 8 !== 0 && (x < x1 || x > x2 || y < y1 || y > y2)) return;
      for (let node = column * (rows + 1), end = node + rows; node < end; node++) {
        const distance = (nodes[2 * node] - x) ** 2 + (nodes[2 * node + 1] - y) ** 2;
        if (distance < least) [least, nearest] = [distance, node];
      }
    });
    return [Math.floor(nearest / (rows + 1)) * step + 0.5, (nearest % (rows + 1)) * step + 0.5];
  }

  /** Newton's method. Steps are bounded and must gain, or one could leap to where a lens's polynomial turns back. */
  private search(x: number, y: number, [u, v]: Point): Point | undefined {
    const { map } = this;
    const { width, height } = this.mesh;
    const missOf = (point: Point): number => Math.sqrt((point[0] - x) ** 2 + (point[1] - y) ** 2);
    let shown = map(u, v);
    for (let steps = 0; steps < MOST_STEPS && missOf(shown) > EXACT; steps++) {
      // Towards the middle, since a map may end at the canvas's edge.
      const nudgeU = u < width / 2 ? NUDGE : -NUDGE;
      const nudgeV = v < height / 2 ? NUDGE : -NUDGE;
      const beside = map(u + nudgeU, v);
      const below = map(u, v + nudgeV);
      const a = (beside[0] - shown[0]) / nudgeU;
      const b = (below[0] - shown[0]) / nudgeV;
      const c = (beside[1] - shown[1]) / nudgeU;
      const d = (below[1] - shown[1]) / nudgeV;
      const du = (d * (x - shown[0]) - b * (y - shown[1])) / (a * d - b * c);
      const dv = (a * (y - shown[1]) - c * (x - shown[0])) / (a * d - b * c);
      const longest = Math.max(width, height, Math.abs(u), Math.abs(v)) / 2;
      let share = Math.min(1, longest / (Math.abs(du) + Math.abs(dv)));
      if (!(share > 0)) break;
      let tried = map(u + share * du, v + share * dv);
      for (let halvings = 0; halvings < 8 && !(missOf(tried) < missOf(shown)); halvings++) {
        share /= 2;
        tried = map(u + share * du, v + share * dv);
      }
      if (!(missOf(tried) < missOf(shown))) break;
      u += share * du;
      v += share * dv;
      shown = tried;
    }
    return missOf(shown) <= NEAR ? [rounded(u), rounded(v)] : undefined;
  }
}

/** Drops what is left of the search's error, so that a point on the canvas's edge stays on it. */
const rounded = (value: number): number => Math.round(value * 1e5) / 1e5 + 0;

/** Of the cells that show the source. */
function countCells({ nodes, columns, rows }: Mesh, { width, height }: Size): { upright: number; mirrored: number } {
  const next = 2 * (rows + 1);
  const shows = (at: number): boolean =>
    nodes[at] >= 0 && nodes[at] <= width && nodes[at + 1] >= 0 && nodes[at + 1] <= height;
  let [upright, mirrored] = [0, 0];
  for (let column = 0; column < columns; column++) {
    for (let at = column * next, end = at + 2 * rows; at < end; at += 2) {
      if (!shows(at) || !shows(at + 2) || !shows(at + next)) continue;
      const turn =
        (nodes[at + next] - nodes[at]) * (nodes[at + 3] - nodes[at + 1]) -
        (nodes[at + next + 1] - nodes[at + 1]) * (nodes[at + 2] - nodes[at]);
      if (turn > 0) upright++;
      else if (turn < 0) mirrored++;
    }
  }
  return { upright, mirrored };
}
