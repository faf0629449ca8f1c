import { boxOutline, fillMask, type InstanceInput, place, type Sample, scaling, settle } from '@maskline/core';
import { toBitmap } from '@maskline/masks';
import { erase } from '@maskline/photometric';
import { render } from '@maskline/pixels';
import { expect, it } from 'vitest';
import { pixelsAfter, rawSample, run } from './steps.js';

const [WIDTH, HEIGHT] = [40, 30];
const white = (instances: InstanceInput[] = []) =>
  rawSample(WIDTH, HEIGHT, Array(3 * WIDTH * HEIGHT).fill(255), instances);
const quarter = { probability: 1, area: [0.25, 0.25], ratio: [0.75, 0.75] } as const;
const reds = async (sample: Sample) => (await render(sample)).data.filter((_, at) => at % 3 === 0);

/** The box around what is no longer white. */
function erasedBox(pixels: Uint8Array) {
  const [first, last] = [pixels.findIndex((v) => v < 255), pixels.findLastIndex((v) => v < 255)].map((at) =>
    Math.floor(at / 3),
  );
  return [first % WIDTH, Math.floor(first / WIDTH), (last % WIDTH) + 1, Math.floor(last / WIDTH) + 1];
}

it('paints one rectangle of the given area and ratio, anywhere in the image', async () => {
  const [lefts, tops] = [new Set<number>(), new Set<number>()];
  for (let seed = 0; seed < 150; seed++) {
    const pixels = await pixelsAfter(erase({ ...quarter, fill: [1, 2, 3] }), white(), seed);
    const [left, top, right, bottom] = erasedBox(pixels);
    expect([right - left, bottom - top, pixels.filter((level) => level === 3).length]).toEqual([20, 15, 300]);
    lefts.add(left);
    tops.add(top);
  }
  expect([lefts.size, tops.size]).toEqual([21, 16]);
});

it('fills with uniform noise that the seed decides', async () => {
  const [a, again, b] = await Promise.all(
    [1, 1, 2].map((seed) => pixelsAfter(erase({ ...quarter, fill: 'noise' }), white(), seed)),
  );
  const [left, top, right, bottom] = erasedBox(a);
  expect([right - left, bottom - top]).toEqual([20, 15]);
  expect(new Set(a).size).toBeGreaterThan(230);
  expect(a).toEqual(again);
  expect(a).not.toEqual(b);
});

it('erases nothing if no rectangle fits', async () => {
  const { layers } = await run(erase({ probability: 1, area: [1, 1] }), white());
  expect(layers).toHaveLength(1);
});

it('cuts exactly the painted pixels out of a mask, also after a resize', async () => {
  const whole = white([{ label: 0, shape: [boxOutline([0, 0, WIDTH, HEIGHT])] }]);
  for (let seed = 0; seed < 10; seed++) {
    const erased = await run(erase({ probability: 1 }), whole, seed);
    for (const sample of [erased, place(erased, scaling(93 / WIDTH, 17 / HEIGHT), { width: 93, height: 17 })]) {
      const mask = toBitmap(fillMask(sample.instances[0].mask!, sample));
      expect(mask).toContain(0);
      expect(mask).toEqual((await reds(sample)).map((red) => red / 255));
    }
  }
});

it('drops and counts what it covers, hides keypoints, and with keep does neither', async () => {
  const [left, top, right] = erasedBox(await pixelsAfter(erase(quarter), white()));
  const beside = left > 0 ? left - 0.5 : right + 0.5;
  const under = [left + 1, top + 1, left + 5, top + 5] as const;
  const sample = white([
    { id: 'covered', label: 0, box: under },
    { id: 'loose box', label: 0, box: [0, 0, WIDTH, HEIGHT], shape: [boxOutline(under)] },
    {
      id: 'person',
      label: 0,
      box: [0, 0, WIDTH, HEIGHT],
      keypoints: [left + 0.5, top + 0.5, 2, beside, top, 2, 0, 0, 0],
    },
  ]);
  const cut = settle(await run(erase(quarter), sample));
  expect(cut.instances).toMatchObject([
    { id: 'person', box: [0, 0, WIDTH, HEIGHT], keypoints: [left + 0.5, top + 0.5, 1, beside, top, 2, 0, 0, 0] },
  ]);
  expect(cut.context.tally.droppedInstances).toEqual({ erased: 1, 'empty-mask': 1 });
  expect((await run(erase({ ...quarter, labels: 'keep' }), sample)).instances).toBe(sample.instances);
});

it('lowers visibility by what it takes of a mask, or of a bare box, only when asked', async () => {
  const whole = [0, 0, WIDTH, HEIGHT] as const;
  const sample = white([
    { label: 0, shape: [boxOutline(whole)] },
    { label: 0, box: whole },
  ]);
  for (const [lowerVisibility, visibility] of [
    [undefined, 1],
    [true, 0.75],
  ]) {
    const { instances } = await run(erase({ ...quarter, lowerVisibility }), sample);
    expect(instances).toMatchObject(Array(2).fill({ box: whole, visibility }));
  }
  expect(() => erase({ lowerVisibility: true, labels: 'keep' })).toThrow('lowerVisibility must be false');
});
