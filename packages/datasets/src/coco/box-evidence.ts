import type { Box, BoxFormat, Id, Shape, Size } from '@maskline/core';
import { boxArea, clipBox, toNumber } from '@maskline/core/plugin';
import { polygonExtent, runsBox } from '@maskline/masks';
import { boxesAgree } from '../check/instances.js';
import type { Draft } from '../store/draft.js';

/** At most this many boxes are kept, evenly spread over the file. */
const CAPACITY = 512;

interface Witness {
  readonly imageId?: Id;
  /** Read as x, y, width, height. */
  readonly box: Box;
  readonly maskExtent?: Box;
  readonly area: number;
  /** detectron2's `bbox_mode` says so. */
  readonly statesCorners: boolean;
}

interface Convention {
  readonly format: BoxFormat;
  readonly words: string;
  /** How many boxes, and what share, must fail as x, y, width, height. Sound files have boxes that overhang. */
  readonly fewest: number;
  readonly share: number;
  readonly reread: (box: Box) => Box;
}

const CONVENTIONS: readonly Convention[] = [
  {
    format: 'xyxy',
    words: 'left, top, right, bottom',
    fewest: 1,
    share: 0.2,
    reread: ([x, y, right, bottom]) => [x, y, right - x, bottom - y],
  },
  {
    format: 'cxcywh',
    words: 'centre x, centre y, width, height',
    fewest: 2,
    share: 0.05,
    reread: ([x, y, right, bottom]) => [(3 * x - right) / 2, (3 * y - bottom) / 2, (x + right) / 2, (y + bottom) / 2],
  },
];

/** Tells from a whole file whether its boxes follow another convention than COCO's. One box seldom shows it. */
export class BoxEvidence {
  private witnesses: Witness[] = [];
  private seen = 0;
  private stride = 1;

  add(imageId: Id | undefined, box: Box, shape: Shape | undefined, entry: Record<string, unknown>): void {
    if (this.seen++ % this.stride !== 0) return;
    const maskExtent = shape && ('counts' in shape ? runsBox(shape) : polygonExtent(shape));
    this.witnesses.push({ imageId, box, maskExtent, area: toNumber(entry.area), statesCorners: entry.bbox_mode === 0 });
    if (this.witnesses.length < CAPACITY) return;
    this.witnesses = this.witnesses.filter((_, position) => position % 2 === 0);
    this.stride *= 2;
  }

  report({ images, findings, file }: Draft): void {
    const ids = new Set(this.witnesses.map(({ imageId }) => imageId));
    const sizes = new Map<unknown, Size>(images.filter(({ id, width }) => width && ids.has(id)).map((i) => [i.id, i]));
    const cases = this.witnesses.flatMap((witness) => {
      const size = sizes.get(witness.imageId);
      return size && boxArea(witness.box) > 0 ? [{ ...witness, size }] : [];
    });
    if (cases.length === 0) return;
    if (
      cases.every(({ box, size }) => Math.max(box[0], box[1], box[2] - box[0], box[3] - box[1]) <= 1 && size.width > 8)
    ) {
      const message =
        'no number of any box is above 1, so they look like fractions of the image, but are read as pixels';
      return findings.warn('BOXES_IN_FRACTIONS', message, { file });
    }
    for (const { format, words, fewest, share, reread } of CONVENTIONS) {
      let [misfits, otherMisfits] = [0, 0];
      for (const each of cases) {
        const other = reread(each.box);
        const isStated = format === 'xyxy' && each.statesCorners;
        if (isStated || !fits(each.box, each) || (matchesArea(other, each) && !matchesArea(each.box, each))) misfits++;
        if (!fits(other, each)) otherMisfits++;
      }
      if (misfits < Math.max(fewest, share * cases.length) || otherMisfits > misfits / 10) continue;
      const message =
        `${misfits} of ${cases.length} boxes from all over the file do not fit their image, mask or area as ` +
        `x, y, width, height; they fit as ${words}, so pass \`boxFormat: '${format}'\``;
      return findings.warn('BOX_FORMAT', message, { file });
    }
  }
}

/** With a mask, a box must agree with it. Without, it must lie in the image, give or take rounding. */
function fits(box: Box, { size, maskExtent }: Witness & { size: Size }): boolean {
  if (!(box[2] > box[0] && box[3] > box[1])) return false;
  if (maskExtent) return boxesAgree(clipBox(box, size), clipBox(maskExtent, size));
  return Math.max(-box[0], -box[1], box[2] - size.width, box[3] - size.height) <= 2;
}

const matchesArea = (box: Box, { area, maskExtent }: Witness): boolean =>
  !maskExtent && Math.abs(boxArea(box) - area) <= 0.001 * area;
