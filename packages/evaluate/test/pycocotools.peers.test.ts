import { readFileSync } from 'node:fs';
import { createRandom } from '@maskline/core';
import { openCoco, scanResults } from '@maskline/datasets';
import { createEvaluator, type EvaluationType } from '@maskline/evaluate';
import { expect, it } from 'vitest';
import { runPeer } from '../../../test/support/python.js';
import { describeShared, sharedPath } from '../../../test/support/shared-data.js';
import { scene } from './scenes.js';
import { scratchFiles } from './support.js';

interface Case {
  truth: string;
  results: string;
  type: EvaluationType;
  sigmas?: number[];
}

const write = scratchFiles();
const SCENES = Number(process.env.MASKLINE_SCENES ?? 20);

/** Gives each case's AP. */
async function compare(cases: Case[]) {
  const expected = runPeer('coco_evaluation.py', cases);
  const precisions: number[] = [];
  for (const [index, { truth, results, ...options }] of cases.entries()) {
    const evaluator = await createEvaluator(await openCoco(truth), options);
    await scanResults(results, evaluator.add);
    const { stats, classes, table } = evaluator.summarize();
    const ours = [stats, ...classes.map((each) => each.stats)].flat();
    const theirs: number[] = [expected[index].stats, ...expected[index].classes].flat();
    const name = `case ${index}, ${options.type}`;
    expect(ours, name).toHaveLength(theirs.length);
    expect(Math.max(...ours.map((value, i) => Math.abs(value - theirs[i]))), name).toBeLessThan(1e-12);
    // The last bit of a mean may decide which way a figure such as 0.0125 is rounded.
    const withoutLastDigits = (text: string) => text.replace(/\.\d+$/gm, '');
    expect(withoutLastDigits(table), name).toBe(withoutLastDigits(expected[index].table));

    const matches = [...evaluator.matches({ iou: 0.75 })].flatMap(({ truePositives, falsePositives }) => [
      ...truePositives.map(({ result, annotationId }) => [result, Number(annotationId)]),
      ...falsePositives.map((result) => [result, 0]),
    ]);
    expect(
      matches.sort(([a], [b]) => a - b),
      name,
    ).toEqual(expected[index].matches);
    precisions.push(stats[0]);
  }
  return precisions;
}

it('gives the figures and matches of pycocotools on seeded scenes', async () => {
  const cases = (['bbox', 'segm', 'keypoints'] as const).flatMap((type) =>
    Array.from({ length: SCENES }, (_, seed) => {
      const { truth, results, sigmas } = scene(seed, type);
      return { truth: write(truth), results: write(results), type, sigmas };
    }),
  );
  const precisions = await compare(cases);
  expect(precisions.filter((ap) => ap > 0.02 && ap < 0.98).length).toBeGreaterThan(0.7 * cases.length);
});

describeShared('real annotations', () => {
  it("give the figures and matches of pycocotools, with COCO's own demo results and with shaken keypoints", async () => {
    const demo = (name: string) => sharedPath('exports/coco-results', `instances_val2014_${name}.json`);
    const people = sharedPath('coco/annotations/person_keypoints.json');
    const random = createRandom(1);
    const annotations: { image_id: number; keypoints: number[] }[] = JSON.parse(
      readFileSync(people, 'utf8'),
    ).annotations;
    const shaken = annotations.map(({ image_id, keypoints }) => ({
      image_id,
      category_id: 1,
      score: random.between(0, 1),
      keypoints: keypoints.map((value) => value + random.between(-6, 6)),
    }));
    const precisions = await compare([
      { truth: demo('100'), results: demo('fakebbox100_results'), type: 'bbox' },
      { truth: demo('100'), results: demo('fakesegm100_results'), type: 'segm' },
      { truth: people, results: write(shaken), type: 'keypoints' },
    ]);
    expect(precisions.map((ap) => ap > 0.2 && ap < 0.9)).toEqual([true, true, true]);
  });
});
