import { setFlagsFromString } from 'node:v8';

/** For the processes that are Maskline's own. The flags hold for workers too, and change no result. */
export function tuneV8(): void {
  // Fresh pictures count against a worker's small heap, and would bring a full collection every few dozen samples.
  // Fourfold is the most that V8 itself lets a heap grow.
  setFlagsFromString('--heap-growing-percent=300');
  // Node 20 optimises lukewarm code so eagerly that it takes a sixth of the first thousands of images' time.
  if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=300000');
}
