import { count, type Tally } from '@maskline/core';

/** Times a stage that several slots of one thread can be in at once. Time that they share is counted once. */
export class StageClock {
  private inside = 0;
  private since = 0;

  constructor(private readonly stage: string) {}

  /** Gives the function that leaves the stage. Calling it again does nothing. */
  enter(tally: Tally): () => void {
    this.step(tally, 1);
    let left = false;
    return () => {
      if (!left) this.step(tally, -1);
      left = true;
    };
  }

  private step(tally: Tally, change: 1 | -1): void {
    const now = performance.now();
    if (this.inside > 0) count(tally.milliseconds, this.stage, now - this.since);
    this.inside += change;
    this.since = now;
  }
}
