import { createRandom, createSample, type Dataset } from '@maskline/core';
import { evaluateClassMaps } from '@maskline/evaluate';
import { fillBox } from '@maskline/masks';
import { expect, it } from 'vitest';

const size = { width: 17, height: 11 };
const categories = [5, 6, 9, 12].map((id) => ({ id, name: `class ${id}` }));
const random = createRandom(3);
const upTo = (count: number) => Math.floor(random.between(0, count));

/** The last class is nowhere. */
const scenes = Array.from({ length: 6 }, (_, image) =>
  Array.from({ length: image }, (_, i) => {
    const [x, y, width, height] = [upTo(9), upTo(5), 2 + upTo(7), 2 + upTo(5)];
    return { label: upTo(3), crowd: i === 3, box: [x, y, x + width, y + height] as const, area: width * height };
  }),
);

const dataset: Dataset = {
  length: scenes.length,
  categories,
  fingerprint: 'scenes',
  get: (imageId) =>
    createSample({
      imageId,
      picture: { kind: 'encoded', file: 'a.png', ...size },
      instances: scenes[imageId].map((each) => ({ ...each, shape: fillBox(each.box, size) })),
    }),
};

/** A label, -1 for no segment, or undefined in a crowd. */
function truthAt(image: number, pixel: number) {
  const [x, y] = [pixel % size.width, Math.floor(pixel / size.width)];
  const over = scenes[image].filter(({ box }) => x >= box[0] && x < box[2] && y >= box[1] && y < box[3]);
  if (over.some(({ crowd }) => crowd)) return undefined;
  return over.sort((a, b) => b.area - a.area).at(-1)?.label ?? -1;
}

it.each(['index', 'from-one', 'id'] as const)('equals a count of pixels, with labels by %s', async (labels) => {
  const hasBackground = labels === 'from-one';
  const valueOf = (label: number) =>
    hasBackground ? label + 1 : label < 0 ? -100 : labels === 'id' ? categories[label].id : label;
  const pairs = scenes.map((_, image) =>
    Array.from({ length: size.width * size.height }, (_, pixel) => {
      const truth = truthAt(image, pixel);
      return { truth, given: image === 2 ? undefined : random.chance(0.7) ? (truth ?? 0) : upTo(4) - 1 };
    }),
  );
  const predictions = pairs.flatMap((pixels, imageId) =>
    imageId === 2 ? [] : { imageId, ...size, data: BigInt64Array.from(pixels, ({ given }) => BigInt(valueOf(given!))) },
  );
  const judged = pairs.flat().filter(({ truth }) => truth !== undefined && (hasBackground || truth >= 0));
  const ious = [...(hasBackground ? [-1] : []), 0, 1, 2].map((label) => {
    const either = judged.filter(({ truth, given }) => truth === label || given === label);
    return either.filter(({ truth, given }) => truth === given).length / either.length;
  });

  const evaluation = await evaluateClassMaps(dataset, predictions, { labels });
  expect(evaluation.classes.map(({ iou }) => iou)).toEqual([...ious, -1]);
  expect(evaluation.meanIou).toBeCloseTo(ious.reduce((sum, iou) => sum + iou) / ious.length, 12);
  expect(evaluation.pixelAccuracy).toBe(judged.filter(({ truth, given }) => truth === given).length / judged.length);
  expect(evaluation.findings).toMatchObject([{ code: 'NOT_PREDICTED', examples: ['image 2'] }]);
});

it('scores 0 for no maps, and refuses a wrong one', async () => {
  expect(await evaluateClassMaps(dataset, [])).toMatchObject({ meanIou: 0, meanAccuracy: 0, pixelAccuracy: 0 });
  const map = { imageId: 1, ...size, data: new Float32Array(187) };
  const refusal = (...maps: (typeof map)[]) => expect(evaluateClassMaps(dataset, maps)).rejects;
  await refusal({ ...map, width: 11, height: 17 }).toThrow('the predicted map is 11x17, but the image is 17x11');
  await refusal({ ...map, data: new Float32Array(4 * 187) }).toThrow('data must be 187 labels');
  await refusal({ ...map, data: map.data.with(186, 4) }).toThrow('has the value 4, which no class has');
  await refusal({ ...map, data: map.data.with(0, NaN) }).toThrow('has the value NaN');
  await refusal({ ...map, imageId: 6 }).toThrow('no image has the id 6');
  await refusal(map, map).toThrow('two predicted maps');
});
