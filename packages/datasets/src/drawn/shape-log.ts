import { type Id, MasklineError } from '@maskline/core';
import { dataFault } from '../faults.js';
import { showSome } from '../findings.js';
import type { Draft } from '../store/draft.js';

export interface ImagePlace {
  readonly file: string;
  readonly imageId: Id;
}

/** Counts the shapes that give no instance, by kind, so that one finding can name them all. */
export class UnusedShapes {
  private readonly counts = new Map<string, number>();
  private readonly places: ImagePlace[] = [];

  add(kind: string, place: ImagePlace): void {
    this.counts.set(kind, (this.counts.get(kind) ?? 0) + 1);
    this.places.push(place);
  }

  report({ findings, split }: Draft): void {
    const kinds = [...this.counts].sort(([, a], [, b]) => b - a).map(([kind, count]) => `${kind} (${count})`);
    // A check of all splits shows the first one's message, beside the total.
    const message = `shapes that give no box or mask are left out${split ? ` of ${split}` : ''}: ${showSome(kinds)}`;
    for (const place of this.places) findings.warn('UNUSED_SHAPE', message, place);
  }
}

/** A fault of one shape. Shapes have no ids, so it is named by its place among its image's, from 1. */
export function shapeFault(error: unknown, number: number, place: ImagePlace): MasklineError {
  const { code, reason, expected, actual } = dataFault(error, place);
  return new MasklineError(code, `shape ${number}: ${reason}`, { ...place, expected, actual });
}
