import type { Box } from '@maskline/core';
import { BoxGrid } from '../box-grid.js';
import { type Agreement, comparer } from './agreement.js';
import { type Fragment, isCut, SLACK } from './fragment.js';

/** The fragments of one object. */
export interface Group {
  readonly fragments: Fragment[];
  readonly tiles: Set<Box>;
  /** The pairs that were joined. */
  readonly links: Link[];
}

export interface Link extends Agreement {
  readonly pair: readonly [Fragment, Fragment];
  /** Stronger links are made first. */
  readonly strength: number;
}

/** A piece joins a larger fragment only if this much of it lies in that one. */
const PIECE_COVERED = 0.8;

/** Sorts one image's fragments into objects. */
export function groupFragments(fragments: readonly Fragment[], minAgreement: number): Group[] {
  const groups = new Map<Fragment, Group>(
    fragments.map((each) => [each, { fragments: [each], tiles: new Set([each.tile]), links: [] }]),
  );
  function join(link: Link, mayJoin: (first: Group, second: Group) => boolean): void {
    const [first, second] = link.pair.map((fragment) => groups.get(fragment)!);
    if (first === second || !mayJoin(first, second)) return;
    const [large, small] = first.fragments.length >= second.fragments.length ? [first, second] : [second, first];
    for (const fragment of small.fragments) {
      large.fragments.push(fragment);
      large.tiles.add(fragment.tile);
      groups.set(fragment, large);
    }
    for (const each of [...small.links, link]) large.links.push(each);
  }

  // Weak links wait for every tile that sees across them.
  const links = findLinks(fragments).sort(
    (a, b) => Number(a.isWeak ?? 0) - Number(b.isWeak ?? 0) || b.strength - a.strength,
  );
  // What one tile tells apart stays apart, however well the two agree with a third.
  for (const link of links) if (link.fit >= minAgreement) join(link, shareNoTile);
  // But a tile's edge can cut one object into pieces, as it does the arms of a U. A piece joins the fragment that covers
  // it, unless that fragment's tile has something else for it.
  for (const link of links) {
    for (const side of [0, 1]) {
      const [piece, { tile }] = [link.pair[side], link.pair[1 - side]];
      if (link.covered[side] < Math.max(PIECE_COVERED, minAgreement) || !isCut(piece, tile)) continue;
      if (groups.get(piece)!.tiles.has(tile)) continue;
      // A box also covers what is not its object, so only masks may overrule a third tile that tells the two apart.
      const isSure = !link.isWeak && link.pair.every(({ mask }) => mask);
      join(link, (first, second) => isSure || shareNoTile(first, second, piece.tile));
    }
  }
  return [...new Set(groups.values())];
}

function shareNoTile({ tiles: a }: Group, { tiles: b }: Group, except?: Box): boolean {
  const [few, many] = a.size < b.size ? [a, b] : [b, a];
  return ![...few].some((tile) => tile !== except && many.has(tile));
}

/** Only fragments whose boxes meet are compared, so the cost follows the number of fragments. */
function findLinks(fragments: readonly Fragment[]): Link[] {
  const reach = fragments.flatMap(({ box }) => [box[0] - SLACK, box[1] - SLACK, box[2] + SLACK, box[3] + SLACK]);
  const earlier = new BoxGrid(new Float64Array(reach));
  const compare = comparer();
  const links: Link[] = [];
  function consider(index: number, other: number): boolean {
    const [a, b] = [fragments[other], fragments[index]];
    if (a.tile === b.tile || a.result.category_id !== b.result.category_id) return false;
    const agreement = compare(a, b);
    if (agreement.fit > 0) links.push({ ...agreement, pair: [a, b], strength: strengthOf(agreement, a, b) });
    return false;
  }
  fragments.forEach((_, index) => {
    earlier.some(index, consider);
    earlier.add(index);
  });
  return links;
}

/**
 * Tiles that share only a corner see little of each other, so theirs is weaker evidence. Scores count a little, so that
 * two sure detections pair up before either takes a doubtful twin.
 */
function strengthOf({ iou, fit }: Agreement, a: Fragment, b: Fragment): number {
  const isCorner = [0, 1, 2, 3].every((side) => a.tile[side] !== b.tile[side]);
  const sureness = Math.max(Math.min(a.result.score, b.result.score), 1e-6);
  return (iou + fit) * (isCorner ? 0.5 : 1) * sureness ** 0.25;
}
