import type { Finding, Size } from '@maskline/core';
import type { Xywh } from './similarity.js';
import { warningOf } from './warnings.js';

/** Fewer boxes than this show no habit. */
const FEWEST = 10;

/** Notices boxes in another format, which would otherwise only score badly. */
export class BoxHabits {
  private count = 0;
  private likeCorners = 0;
  private farOutside = 0;
  private tiny = 0;

  add(box: Xywh, { width, height }: Size): void {
    this.count++;
    if (box[2] >= box[0] && box[3] >= box[1]) this.likeCorners++;
    if (box[0] + box[2] > 1.1 * width || box[1] + box[3] > 1.1 * height) this.farOutside++;
    if (box[2] < 1.5 && box[3] < 1.5) this.tiny++;
  }

  warnings(): Finding[] {
    const { count } = this;
    if (count < FEWEST) return [];
    if (this.tiny === count) return [warningOf('BOXES_LOOK_RELATIVE', count)];
    return this.likeCorners === count && this.farOutside >= count / 10 ? [warningOf('BOXES_LOOK_XYXY', count)] : [];
  }
}
