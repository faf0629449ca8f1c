import { defer, firstValueFrom, Observable, of, throwError, timer } from 'rxjs';
import type { Sample } from '../model.js';
import type { Check } from './sample-checks.js';
import { sampleOf } from './scenes.js';

const releasesSource: Check = async (harness, testCase) => {
  let open = 0;
  const source = new Observable<Sample>((subscriber) => {
    open++;
    subscriber.next(sampleOf(testCase));
    return () => open--;
  });
  const stream = source.pipe(harness.make());
  if (open > 0) return 'it subscribes to its source before anyone subscribes to it';
  // An async transform is still at work on the sample when this unsubscribes.
  stream.subscribe({ error: () => undefined }).unsubscribe();
  await firstValueFrom(timer(0));
  return open > 0 ? 'its source is still subscribed after unsubscribe' : undefined;
};

const subscribesTwice: Check = async (harness, testCase) => {
  const transform = harness.make();
  const stream = defer(() => of(sampleOf(testCase))).pipe(transform);
  const first = await harness.collect(stream);
  // A loader applies one operator to a new source for each slot.
  for (const again of [stream, of(sampleOf(testCase)).pipe(transform)]) {
    const path = await harness.compare(first, await harness.collect(again));
    if (path) return `a second subscription differs at ${path}`;
  }
  return undefined;
};

const passesErrorsOn: Check = (harness) =>
  harness.collect(throwError(() => new Error('the source failed')).pipe(harness.make())).then(
    () => 'it swallows an error of its source',
    (error: unknown) => (String(error).includes('the source failed') ? undefined : 'it loses an error of its source'),
  );

export const cleanTeardown: Check = async (harness, testCase) =>
  (await releasesSource(harness, testCase)) ??
  (await subscribesTwice(harness, testCase)) ??
  (await passesErrorsOn(harness, testCase));
