import type { Polygon } from './types.js';

/** Bridges are chosen among about this many vertices, at a cost of its square. */
const MOST_CANDIDATES = 1024;

/** A vertex, by the index of its x in its part. */
interface Vertex {
  readonly part: number;
  readonly at: number;
}

/**
 * One polygon of several, joined by short bridges that are walked there and back, and so enclose nothing.
 * It fills as the parts do, except that where two overlap they cancel.
 */
export function joinPolygons(polygons: readonly Polygon[]): number[] {
  const parts = polygons.filter(({ length }) => length > 0);
  if (parts.length < 2) return Array.from(parts[0] ?? []);
  if (parts.length > MOST_CANDIDATES / 4) {
    const half = parts.length >> 1;
    return joinPolygons([joinPolygons(parts.slice(0, half)), joinPolygons(parts.slice(half))]);
  }
  const bridges = shortestBridges(parts);
  const ring: number[] = [];
  const walk = ({ part, at: start }: Vertex): void => {
    const points = parts[part];
    for (let passed = 0; passed < points.length; passed += 2) {
      const at = (start + passed) % points.length;
      ring.push(points[at], points[at + 1]);
      for (const other of bridges[part].get(at) ?? []) {
        walk(other);
        ring.push(parts[other.part][other.at], parts[other.part][other.at + 1], points[at], points[at + 1]);
      }
    }
  };
  walk({ part: 0, at: 0 });
  return ring;
}

/** Prim's tree from the first part. For each part, by vertex: the vertices of other parts that it leads to. */
function shortestBridges(parts: readonly Polygon[]): Map<number, Vertex[]>[] {
  const stride = 2 * Math.ceil(parts.reduce((sum, { length }) => sum + length / 2, 0) / MOST_CANDIDATES);
  let waiting = parts.flatMap((points, part) =>
    Array.from({ length: Math.ceil(points.length / stride) }, (_, i) => {
      const at = i * stride;
      return { part, at, x: points[at], y: points[at + 1], distance: Infinity, from: { part: 0, at: 0 } };
    }),
  );
  const bridges = parts.map(() => new Map<number, Vertex[]>());
  for (let newest = 0; ;) {
    const joined = waiting.filter(({ part }) => part === newest);
    waiting = waiting.filter(({ part }) => part !== newest);
    if (waiting.length === 0) return bridges;
    for (const vertex of waiting) {
      for (const from of joined) {
        const distance = (vertex.x - from.x) ** 2 + (vertex.y - from.y) ** 2;
        if (distance >= vertex.distance) continue;
        vertex.distance = distance;
        vertex.from = from;
      }
    }
    const nearest = waiting.reduce((best, vertex) => (vertex.distance < best.distance ? vertex : best));
    const { part, at } = nearest.from;
    bridges[part].set(at, [...(bridges[part].get(at) ?? []), nearest]);
    newest = nearest.part;
  }
}
