import { createRandom, IDENTITY, place, scaling } from '@maskline/core';
import { blur, erase } from '@maskline/photometric';
import { render } from '@maskline/pixels';
import { expect, it } from 'vitest';
import { greySample, resultOf } from '../../../test/support/small-samples.js';

const random = createRandom('antialias');
const sample = greySample(24, 24, () => random.integer(0, 255));
const shrunk = async (from, antialias?: boolean) =>
  (await render(place(from, scaling(1 / 3), { width: 8, height: 8 }, { antialias }))).data;

it.each([
  ['blur', blur({ sigma: [0.3, 0.3] })],
  ['erase', erase({ probability: 1, fill: 'noise' })],
])('%s keeps the earlier choice of antialiasing for a later resize', async (_, step) => {
  for (const antialias of [false, true]) {
    const changed = await resultOf(place(sample, IDENTITY, sample, { antialias }), step);
    expect(await shrunk(changed)).toEqual(await shrunk(changed, antialias));
    expect(await shrunk(changed)).not.toEqual(await shrunk(changed, !antialias));
  }
});
