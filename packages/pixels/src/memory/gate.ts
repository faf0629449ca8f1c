/** Lets callers in, in order, while their weights fit. One alone may pass the capacity. */
export class Gate {
  private taken = 0;
  private readonly waiting = new Set<{ readonly weight: number; readonly resolve: () => void }>();

  constructor(private readonly capacity: () => number) {}

  async enter(weight: number): Promise<void> {
    if (this.waiting.size === 0 && this.fits(weight)) this.taken += weight;
    else await new Promise<void>((resolve) => this.waiting.add({ weight, resolve }));
  }

  leave(weight: number): void {
    this.taken -= weight;
    for (const next of this.waiting) {
      if (!this.fits(next.weight)) return;
      this.waiting.delete(next);
      this.taken += next.weight;
      next.resolve();
    }
  }

  private fits(weight: number): boolean {
    return this.taken === 0 || this.taken + weight <= this.capacity();
  }
}
