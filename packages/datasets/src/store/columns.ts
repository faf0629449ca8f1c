import type { Id } from '@maskline/core';

const PAGE = 2 ** 14;

/** A list of numbers that grows by pages, outside the JavaScript heap and without copying. */
export class Column {
  length = 0;
  private readonly pages: (Int32Array | Float64Array)[] = [];

  constructor(private readonly Page: Int32ArrayConstructor | Float64ArrayConstructor) {}

  push(value: number): void {
    if (this.length % PAGE === 0) this.pages.push(new this.Page(PAGE));
    this.pages[this.pages.length - 1][this.length++ % PAGE] = value;
  }

  at(index: number): number {
    return this.pages[(index / PAGE) | 0][index % PAGE];
  }
}

/** Numbers the ids that annotations refer to, since what they name may come later in the file. */
export class References {
  /** `undefined` stands for a missing id. */
  readonly ids: (Id | undefined)[] = [];
  private readonly slots = new Map<Id | undefined, number>();

  slotOf(id: Id | undefined): number {
    let slot = this.slots.get(id);
    if (slot === undefined) this.slots.set(id, (slot = this.ids.push(id) - 1));
    return slot;
  }

  /** For a format whose ids are known only at the end. Each slot must get an id of its own. */
  rename(newId: (old: Id | undefined) => Id | undefined): void {
    const renamed = this.ids.splice(0).map(newId);
    this.slots.clear();
    for (const id of renamed) this.slotOf(id);
  }

  /** For each slot, the position of the entry with its id, or -1. `loose` marks a match such as "12" with 12. */
  resolve(entries: readonly { readonly id: Id }[], fallback = -1): { positions: Int32Array; loose: Uint8Array } {
    const positions = new Int32Array(this.ids.length).fill(-1);
    const loose = new Uint8Array(this.ids.length);
    entries.forEach(({ id }, position) => {
      const slot = this.slots.get(id);
      if (slot !== undefined && positions[slot] < 0) positions[slot] = position;
    });
    let byText: Map<string, number> | undefined;
    this.ids.forEach((id, slot) => {
      if (id === undefined) positions[slot] = fallback;
      else if (positions[slot] < 0) {
        byText ??= new Map(entries.map((entry, position) => [String(entry.id), position]));
        positions[slot] = byText.get(String(id)) ?? -1;
        loose[slot] = Number(positions[slot] >= 0);
      }
    });
    return { positions, loose };
  }
}

/** Finds ids that occur more than once. Numbers are sorted, which takes a fraction of a Set's memory. */
export class RepeatFinder {
  private readonly numbers: Float64Array;
  private count = 0;
  private readonly others = new Set<Id>();
  private readonly repeats: Id[] = [];

  constructor(capacity: number) {
    this.numbers = new Float64Array(capacity);
  }

  add(id: Id): void {
    if (typeof id === 'number') this.numbers[this.count++] = id;
    else if (this.others.has(id)) this.repeats.push(id);
    else this.others.add(id);
  }

  /** One entry for each use after the first. */
  list(): Id[] {
    const sorted = this.numbers.subarray(0, this.count).sort();
    return [...sorted.filter((id, i) => i > 0 && id === sorted[i - 1]), ...this.repeats];
  }
}

export const sharedInts = (length: number): Int32Array => new Int32Array(new SharedArrayBuffer(4 * length));
export const sharedDoubles = (length: number): Float64Array => new Float64Array(new SharedArrayBuffer(8 * length));
