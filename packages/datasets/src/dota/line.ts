import { MasklineError } from '@maskline/core';
import { toNumber } from '@maskline/core/plugin';
import { show } from '../findings.js';
import { toName } from '../names.js';

export interface DotaLine {
  readonly corners: readonly number[];
  readonly name: string;
  /** 1 for a difficult object, and 2 for one that the tools which cut images into tiles have cut. */
  readonly difficulty: number;
}

/** Far beyond any image, and far within what can be filled. */
const MAX_COORDINATE = 1e9;

const FORM = 'a line of DOTA is 8 coordinates in pixels, a class name and perhaps a difficulty';

const badLine = (reason: string): MasklineError => new MasklineError('BAD_DOTA_LINE', reason);

/** The key and value of a line such as `gsd:0.14`. */
export function readHeader(line: string): [string, string] | undefined {
  const match = /^([a-z][\w ]{0,40}):(.*)$/i.exec(line);
  return match ? [match[1].trim(), match[2].trim()] : undefined;
}

export function readDotaLine(line: string): DotaLine {
  const words = line.split(/\s+/);
  const corners = words.slice(0, 8).map(readCoordinate);
  if (words.length < 9) throw badLine(`${FORM}, but this one has ${words.length} values`);
  if (corners.slice(1).every((value) => Math.abs(value - 0.5) <= 1) && !corners.every(Number.isInteger)) {
    throw badLine(`${FORM}, but these are fractions of the image, as in YOLO's labels`);
  }
  const rest = words.slice(8);
  const last = rest.length > 1 ? toNumber(rest.at(-1)) : NaN;
  if (!Number.isNaN(last)) rest.pop();
  const difficulty = last || 0;
  if (!Number.isInteger(difficulty) || difficulty < 0) {
    throw badLine(`the difficulty must be a whole number from 0, but is ${difficulty}`);
  }
  // A class may be named by a number, but not by a ninth coordinate.
  if (!Number.isNaN(toNumber(rest[0])) && (rest.length > 1 ? toNumber(rest[1]) >= 0 : !/^\d+$/.test(rest[0]))) {
    throw badLine(`${FORM}, but this one has more than 8 coordinates`);
  }
  return { corners, name: toName(rest.join(' ')), difficulty };
}

function readCoordinate(word: string): number {
  const value = toNumber(word);
  if (Math.abs(value) <= MAX_COORDINATE) return value;
  const hint = /[,;]/.test(word) ? '; separate values with spaces, and write decimals with a point' : '';
  throw badLine(`${FORM}, but ${show(word)} is no coordinate${hint}`);
}

/** The corners in an order whose sides do not cross. The same list if they do not. */
export function untangled(corners: readonly number[]): readonly number[] {
  const side = (a: number, b: number, c: number): number =>
    (corners[b] - corners[a]) * (corners[c + 1] - corners[a + 1]) -
    (corners[b + 1] - corners[a + 1]) * (corners[c] - corners[a]);
  const cross = (a: number, b: number, c: number, d: number): boolean =>
    side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0;
  const order = (cross(0, 2, 4, 6) && [0, 4, 2, 6]) || (cross(2, 4, 6, 0) && [0, 2, 6, 4]);
  return order ? order.flatMap((at) => [corners[at], corners[at + 1]]) : corners;
}
