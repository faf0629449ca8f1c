import { type Context, createRandom, isMasklineError, type MasklineError, type Sample } from '@maskline/core';
import { getLocated, type SampleSource } from './locate.js';

/** An image that is left out, and why. */
export interface BadImage {
  readonly index: number;
  readonly error: MasklineError;
}

/** The most draws for one partner, and the most bad partners that one sample outlasts. */
const MAX_REPLACEMENTS = 100;

/** What one try at a slot has taken from the dataset, and which of its partners were bad. */
export class SlotSources {
  /** By index, the slot's own first. */
  readonly given = new Map<number, Sample>();
  readonly partners: NonNullable<Context['partners']>;
  private readonly bad = new Map<number, MasklineError>();

  /** With a `position`, which alone decides the replacements, bad partners are replaced. */
  constructor(
    private readonly dataset: SampleSource,
    position?: readonly number[],
  ) {
    const getOrReplace = position && ((index: number) => this.getOrReplace(index, position));
    this.partners = { length: dataset.length, get: (index) => this.get(index), getOrReplace };
  }

  /** In the dataset's order, since the order in which they failed may depend on timing. */
  get badPartners(): BadImage[] {
    return [...this.bad].sort(([a], [b]) => a - b).map(([index, error]) => ({ index, error }));
  }

  /** Has later draws replace a partner. False if that would change nothing, or there have been too many. */
  reject({ index, error }: BadImage): boolean {
    if (this.bad.has(index) || this.bad.size >= MAX_REPLACEMENTS) return false;
    this.bad.set(index, error);
    return true;
  }

  /** One object for each index, so that a shape or a picture leads back to it. */
  private async get(index: number): Promise<Sample> {
    const sample = this.given.get(index) ?? (await getLocated(this.dataset, index));
    if (!this.given.has(index)) this.given.set(index, sample);
    return this.given.get(index)!;
  }

  private async getOrReplace(drawn: number, position: readonly number[]): Promise<Sample> {
    const random = createRandom('loader partner', ...position, drawn);
    for (let draws = 1, index = drawn; ; draws++, index = random.integer(0, this.dataset.length - 1)) {
      try {
        if (!this.bad.has(index)) return await this.get(index);
      } catch (error) {
        if (!isMasklineError(error) || error.kind !== 'data') throw error;
        this.bad.set(index, error);
      }
      if (draws === MAX_REPLACEMENTS) throw this.bad.get(index)!;
    }
  }
}
