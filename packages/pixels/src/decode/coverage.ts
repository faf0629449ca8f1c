import type { Box, Size } from '@maskline/core';

/** The part of a picture that is only checked. Every part holds it. */
export const NO_PART: Box = [Infinity, Infinity, -Infinity, -Infinity];

export const wholeOf = ({ width, height }: Size): Box => [0, 0, width, height];

export const enclosing = (a: Box, b: Box): Box => [
  Math.min(a[0], b[0]),
  Math.min(a[1], b[1]),
  Math.max(a[2], b[2]),
  Math.max(a[3], b[3]),
];

/** The part of a picture that a decode must get right. It can grow until a decoder has left out the rest. */
export class Coverage {
  private isFixed = false;

  constructor(public part: Box) {}

  canInclude(part: Box): boolean {
    return !this.isFixed || enclosing(this.part, part).every((edge, side) => edge === this.part[side]);
  }

  include(part: Box): void {
    this.part = enclosing(this.part, part);
  }

  /** Call in the same turn as `part` was read. */
  fix(): void {
    this.isFixed = true;
  }
}
