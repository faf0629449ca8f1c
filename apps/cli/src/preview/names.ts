import type { Size } from '@maskline/core';
import { placeNames } from '../drawing/place-names.js';
import { fitText, FONT_SIZE, svgText, textWidth } from './svg.js';

export interface Named {
  readonly name: string;
  readonly color: string;
  /** In the panel. A region's is the point that its name is centred on. */
  readonly box: readonly number[];
  readonly isRegion?: boolean;
}

const PADDING = 2;
const HEIGHT = FONT_SIZE + PADDING;

/** More would hide a crowded image. */
const MOST_NAMES = 60;

const sideOf = ({ box: [left, top, right, bottom] }: Named): number => Math.max(right - left, bottom - top);

/** Each name once, on its largest bearer, and then again on those that a tag would not dwarf. */
export function drawNames(all: readonly Named[], frame: Size): string {
  const bySize = all.toSorted((a, b) => sideOf(b) - sideOf(a));
  const firsts = new Set(new Map(bySize.toReversed().map((each) => [each.name, each])).values());
  const others = bySize.filter((each) => !firsts.has(each) && (each.isRegion || sideOf(each) >= textWidth(each.name)));
  const tags = [...bySize.filter((each) => firsts.has(each)), ...others].slice(0, MOST_NAMES).map((each) => {
    const text = fitText(each.name, frame.width - 2 * PADDING);
    const width = Math.ceil(textWidth(text)) + 2 * PADDING;
    const [x, y] = [each.box[0] - width / 2, each.box[1] + HEIGHT / 2];
    return {
      ...each,
      text,
      width,
      height: HEIGHT,
      box: (each.isRegion ? [x, y, x + width, y] : each.box).map(Math.round),
    };
  });
  return placeNames(tags, frame)
    .map((place, index) => {
      if (!place) return '';
      const [{ x, y, width }, { text, color }] = [place, tags[index]];
      const tag = `<rect x="${x}" y="${y}" width="${width}" height="${HEIGHT}" fill="${color}"/>`;
      return tag + svgText(text, x + PADDING, y + FONT_SIZE - 1, '#000');
    })
    .join('');
}
