import { placeNames, type Scene } from '../shared.js';
import type { Placement } from './camera.js';
import { isVoid, type Look, nameOf, type ShownMark } from './look.js';
import { areaOf, pointInside } from './shapes.js';

const [HEIGHT, PADDING] = [16, 4];

/** On the screen. A smaller instance would vanish under its name. */
const LEAST_SIDE = 22;

const MOST_NAMES = 80;

/** Errors and large instances are named first. The others get their names as one zooms in. */
export function paintNames(
  context: CanvasRenderingContext2D,
  scene: Scene,
  marks: readonly ShownMark[],
  at: Placement,
  look: Look,
): void {
  const { scale, left, top, width, height } = at;
  const toFrame = (numbers: readonly number[]) => numbers.map((value, i) => (i % 2 ? top : left) + scale * value);
  const isInSight = ([x1, y1, x2, y2]: number[]) => x2 > 0 && y2 > 0 && x1 < width && y1 < height;
  context.font = '600 11px Inter, sans-serif';
  context.textBaseline = 'middle';
  const wanted = marks
    .filter((mark) => !isVoid(mark) && !look.isFaint(mark) && (!mark.stuff || look.shows('regions')))
    .filter((mark) => Math.sqrt(areaOf(mark)) * scale >= LEAST_SIDE && isInSight(toFrame(mark.box)))
    .sort((a, b) => +!a.alarm - +!b.alarm || areaOf(b) - areaOf(a))
    .slice(0, MOST_NAMES)
    .map((mark) => {
      // Some classes have a colour near red, and not everyone sees red.
      const kind = mark.alarm?.match(/\w+/)?.[0];
      const text = [kind, nameOf(mark, look.categories), mark.crowd && 'crowd', mark.score?.toFixed(2)]
        .filter(Boolean)
        .join(' ');
      const length = Math.ceil(context.measureText(text).width) + 2 * PADDING;
      // The corner of a box that is not drawn would be no place for a name.
      const isBoxed = !mark.stuff && look.shows('boxes');
      const [x, y] = isBoxed ? [] : toFrame(pointInside(mark, scene));
      const box = isBoxed ? toFrame(mark.box) : [x - length / 2, y + HEIGHT / 2, x + length / 2, y + HEIGHT / 2];
      return { mark, text, box, width: length, height: HEIGHT };
    })
    .filter(({ box }) => isInSight(box));
  placeNames(wanted, at).forEach((place, i) => {
    if (!place) return;
    const [x, y] = [Math.round(place.x), Math.round(place.y)];
    context.fillStyle = look.colorOf(wanted[i].mark);
    context.beginPath();
    context.roundRect(x, y, place.width, HEIGHT, 3);
    context.fill();
    context.fillStyle = '#0c0e12';
    context.fillText(wanted[i].text, x + PADDING, y + HEIGHT / 2 + 0.5);
  });
}
