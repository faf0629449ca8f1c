// bench/peers/timing.py times the peers in the same way.
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';

interface Timing {
  readonly seconds: number;
  /** In seconds. Default 2. */
  readonly warmUp?: number;
  /** Only whole multiples of this many steps are timed. Default 1. */
  readonly round?: number;
  /** How many steps can be made ahead. They are taken before the clock starts. Default 0. */
  readonly queued?: number;
}

/** Prints a rate after warming up, and then one for each line of input. `step` gives how many items it made. */
export async function serveRates(step: () => number | Promise<number>, timing: Timing): Promise<void> {
  const { seconds, warmUp = 2, round = 1, queued = 0 } = timing;
  async function measure(atLeast: number, multiple: number): Promise<void> {
    for (let i = 0; i < queued; i++) await step();
    const started = performance.now();
    let [steps, items] = [0, 0];
    for (; steps % multiple !== 0 || performance.now() - started < 1000 * atLeast; steps++) items += await step();
    const elapsed = performance.now() - started;
    // The queue fills up again before the next contender's turn.
    await setTimeout((1.5 * queued * elapsed) / steps);
    console.log(`rate ${(1000 * items) / elapsed}`);
  }
  await measure(warmUp, 1);
  const requests = createInterface(process.stdin)[Symbol.asyncIterator]();
  while (!(await requests.next()).done) await measure(seconds, round);
}

/** Reads a byte of each page, so that memory which is not really there yet is paid for. */
export function touch({ buffer, byteOffset, byteLength }: ArrayBufferView): number {
  const bytes = new Uint8Array(buffer, byteOffset, byteLength);
  let sum = 0;
  for (let at = 0; at < byteLength; at += 4096) sum += bytes[at];
  return sum;
}
