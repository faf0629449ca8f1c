// bench/peers/timing.py times the peers in the same way.
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import type { Answer } from '../job.js';

interface Timing {
  readonly seconds: number;
  /** In seconds. Default 2. */
  readonly warmUp?: number;
  /** Only whole multiples of this many steps are timed. Default 1. */
  readonly round?: number;
  /** How many steps can be made ahead. They are taken before the clock starts. Default 0. */
  readonly queued?: number;
}

/**
 * Answers each line of input with a rate. The line names a variant, and its first turn is the warm-up.
 * `step` gives how many items it made.
 */
export async function serveRates(step: (variant: string) => number | Promise<number>, timing: Timing): Promise<void> {
  const { seconds, warmUp = 2, round = 1, queued = 0 } = timing;
  async function measure(variant: string, atLeast: number, multiple: number): Promise<Answer> {
    let madeAhead = 0;
    for (let i = 0; i < queued; i++) madeAhead += await step(variant);
    const started = performance.now();
    let [steps, items] = [0, 0];
    for (; steps % multiple !== 0 || performance.now() - started < 1000 * atLeast; steps++)
      items += await step(variant);
    const elapsed = performance.now() - started;
    // The queue fills up again before the next contender's turn.
    await setTimeout((1.5 * queued * elapsed) / steps);
    return { rate: (1000 * items) / elapsed, items: madeAhead + items };
  }
  const warm = new Set<string>();
  for await (const variant of createInterface(process.stdin)) {
    const answer = await (warm.has(variant) ? measure(variant, seconds, round) : measure(variant, warmUp, 1));
    warm.add(variant);
    console.log(`answer ${JSON.stringify(answer)}`);
  }
}

/** Reads a byte of each page, so that memory which is not really there yet is paid for. */
export function touch({ buffer, byteOffset, byteLength }: ArrayBufferView): number {
  const bytes = new Uint8Array(buffer, byteOffset, byteLength);
  let sum = 0;
  for (let at = 0; at < byteLength; at += 4096) sum += bytes[at];
  return sum;
}
