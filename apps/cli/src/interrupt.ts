import { constants } from 'node:os';

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

export class Interrupted extends Error {
  /** What a shell reports for a process that the signal ended. */
  readonly status: number;

  constructor(signal: NodeJS.Signals) {
    super(`stopped by ${signal}`);
    this.status = 128 + constants.signals[signal];
  }
}

const caught = new Set<AbortController>();

function interrupt(signal: NodeJS.Signals): void {
  for (const controller of caught) controller.abort(new Interrupted(signal));
}

/** Until the command ends, Ctrl-C and SIGTERM abort the returned signal instead of ending the process. */
export function catchInterrupts(): AbortSignal {
  const controller = new AbortController();
  if (caught.size === 0) for (const signal of SIGNALS) process.on(signal, interrupt);
  caught.add(controller);
  return controller.signal;
}

export function releaseInterrupts(): void {
  // Terminals and npm can each deliver the same Ctrl-C, and the second must not cut the exit short.
  if ([...caught].some(({ signal }) => signal.aborted)) return;
  caught.clear();
  for (const signal of SIGNALS) process.off(signal, interrupt);
}
