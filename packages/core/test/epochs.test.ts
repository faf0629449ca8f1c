import { applyTransform, createSample, inEpochs, seeded, sequence, transform, type Transform } from '@maskline/core';
import { expect, it } from 'vitest';

const sample = createSample({ picture: { kind: 'raw', width: 1, height: 1, data: new Uint8Array(3) } });
const mark = (letter: string) =>
  transform('mark', (each) => ({ ...each, fields: { trace: `${each.fields?.trace ?? ''}${letter}` } }));

async function traces(step: Transform) {
  const results = [0, 1, 2, 3].map((epoch) => applyTransform(sequence([seeded(1, { epoch }), step]), sample));
  return (await Promise.all(results)).map(([{ fields }]) => fields?.trace ?? '');
}

it('runs steps in order, from start up to but not in stop', async () => {
  expect(await traces(inEpochs({ start: 1, stop: 3 }, mark('a'), mark('b')))).toEqual(['', 'ab', 'ab', '']);
  expect(await traces(inEpochs({ stop: 1 }, [mark('a'), mark('b')]))).toEqual(['ab', '', '', '']);
  expect(await traces(inEpochs({ start: 2 }, mark('a')))).toEqual(['', '', 'a', 'a']);
});

it.each([
  [() => inEpochs({ start: 2, stop: 1 }, mark('a')), 'stop must be'],
  [() => inEpochs({ start: -1 }, mark('a')), 'start must be'],
  [() => inEpochs({ end: 1 } as never, mark('a')), 'unknown option end'],
  [() => inEpochs({}), 'one or more transforms'],
  [() => sequence(mark('a') as never), 'a list of transforms'],
])('refuses wrong arguments, case %#', (make, message) => {
  expect(make).toThrow(message);
});
