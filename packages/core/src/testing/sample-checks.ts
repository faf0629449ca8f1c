import { from } from 'rxjs';
import type { Sample } from '../model.js';
import { firstDifference } from './difference.js';
import { type Case, sampleOf } from './scenes.js';
import { droppedCount, type Harness } from './harness.js';

/** Gives what is wrong, or nothing. */
export type Check = (harness: Harness, testCase: Case) => Promise<string | undefined>;

export const repeatable: Check = async (harness, testCase) => {
  const first = await harness.run(sampleOf(testCase));
  const again = await harness.compare(first, await harness.run(sampleOf(testCase)));
  if (again) return `two runs differ at ${again}; draw only from the random that transform() passes`;

  // A worker sees other samples before this one, and which ones depends on the number of workers.
  const other = { ...testCase, seed: testCase.seed + 1000 };
  const before = await harness.run(sampleOf(other));
  const together = await harness.collect(from([sampleOf(other), sampleOf(testCase)]).pipe(harness.make()));
  const carried = await harness.compare([...before, ...first], together);
  return carried && `after another sample, the result differs at ${carried}; keep no state between samples`;
};

/** The tally is meant to change, and a function cannot be cloned. */
function contentOf(sample: Sample): object {
  return { ...sample, context: { ...sample.context, tally: undefined, partners: undefined, dataset: undefined } };
}

export const inputUntouched: Check = async (harness, testCase) => {
  const watched: [name: string, sample: Sample, copy: object][] = [];
  const watch = (name: string, sample: Sample): Sample => {
    watched.push([name, sample, structuredClone(contentOf(sample))]);
    return sample;
  };
  const input = sampleOf(testCase, (partner) => watch('partner', partner));
  await harness.run(watch('input', input));
  for (const [name, sample, copy] of watched) {
    const path = firstDifference(copy, contentOf(sample));
    if (path !== undefined) return `${name}${path} was changed; return a changed copy`;
  }
  return undefined;
};

export const zeroInstances: Check = async (harness, testCase) => {
  for (const output of await harness.collect(from([sampleOf(testCase)]).pipe(harness.make()))) {
    if (output.instances.length > 0)
      return 'the output has an instance; leave an empty sample empty, with no dummy box';
    await harness.render(output);
  }
  return undefined;
};

export const manyInstances: Check = async (harness, testCase) => {
  const input = sampleOf(testCase);
  const outputs = await harness.run(input);
  const loss = uncountedLoss(input, outputs);
  if (!loss) for (const output of outputs) await harness.render(output);
  return loss;
};

/** An instance that one of several views keeps is not lost, and neither are those of a sample that is filtered out. */
export function uncountedLoss(input: Sample, outputs: readonly Sample[]): string | undefined {
  const kept = new Set(outputs.flatMap(({ instances }) => instances.map(({ id }) => id)));
  const missing = input.instances.filter(({ id }) => !kept.has(id)).length;
  const counted = droppedCount(input);
  if (outputs.length === 0 || missing <= counted) return undefined;
  return `${missing} instances are gone, but ${counted} were counted as dropped; set no cap, and drop with keepInstances`;
}
