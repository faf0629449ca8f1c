// Strict checks that an object comes out with all that it went in with.
import type { Instance } from '../instance.js';
import type { Sample } from '../model.js';
import { firstDifference } from './difference.js';
import { Footprint } from './footprint.js';
import { type Check, uncountedLoss } from './sample-checks.js';
import { isPainted, noseOf, originalOf, sampleOf } from './scenes.js';

/** A filter may drop everything under one seed, but not under this many. */
const SEEDS_TO_EMIT = 32;

export const emitsInstances: Check = async (harness, { scene, seed }) => {
  let samples = 0;
  for (let tried = 0; tried < SEEDS_TO_EMIT; tried++) {
    const outputs = await harness.run(sampleOf({ scene, seed: seed + tried }));
    if (outputs.some(({ instances }) => instances.some(({ id }) => isPainted(id)))) return undefined;
    samples += outputs.length;
  }
  const what = samples === 0 ? 'no sample' : 'no instance with an id of its input';
  return `it emits ${what} under ${SEEDS_TO_EMIT} seeds, which leaves nothing to check; give it milder options`;
};

export const labelsKept: Check = async (harness, testCase) => {
  const input = sampleOf(testCase);
  const outputs = await harness.run(input);
  for (const [index, { instances }] of outputs.entries()) {
    const seen = new Set<string>();
    for (const instance of instances.filter(({ id }) => isPainted(id))) {
      const place = `${instance.id} ${instance.box.join()}`;
      const fault = seen.has(place) ? 'is there twice' : changeIn(instance, input);
      if (fault) return `in outputs[${index}], instance ${instance.id} ${fault}`;
      seen.add(place);
    }
  }
  return uncountedLoss(input, outputs) ?? (await keypointOrder(harness, testCase));
};

function changeIn(instance: Instance, input: Sample): string | undefined {
  const original = originalOf(instance.id);
  if (!original) return 'has an id that no input had';
  for (const key of ['label', 'categoryId', 'crowd'] as const) {
    if (instance[key] !== original[key]) return `has ${key} ${instance[key]}, but had ${original[key]}`;
  }
  const { mask, keypoints, keypointMirror, fields } = instance;
  const lost = Object.entries({
    mask: original.mask && !mask,
    keypoints: original.keypoints && keypoints?.length !== original.keypoints.length,
    keypointMirror: firstDifference(keypointMirror, original.keypointMirror) !== undefined,
    fields: fields?.painted !== original.fields?.painted,
  }).find(([, isLost]) => isLost);
  if (lost) return `has lost its ${lost[0]}; copy an instance whole, as in { ...instance, box }`;
  const unlabelled = keypoints?.filter((flag, at) => at % 3 === 2 && flag === 0).length ?? 0;
  return unlabelled > input.context.tally.lostKeypoints
    ? 'has keypoints that were unlabelled and not counted; use place or hideKeypoints'
    : undefined;
}

/** Points in another order still lie on their object, so this repaints only the place of the first. */
const keypointOrder: Check = async (harness, testCase) => {
  const input = sampleOf(testCase);
  const [{ id }] = input.instances;
  const outputs = await harness.run(input);
  const repainted = await harness.run(sampleOf({ ...testCase, highlight: noseOf(id) }));
  for (const [index, output] of outputs.slice(0, repainted.length).entries()) {
    const noses = output.instances.flatMap((one) => (one.id === id && one.keypoints?.[2] === 2 ? [one.keypoints] : []));
    if (noses.length === 0 || output.matrix.join() !== repainted[index].matrix.join()) continue;
    const footprint = new Footprint(await harness.render(output), await harness.render(repainted[index]));
    if (!noses.every(([x, y]) => footprint.shows(x, y))) {
      return `in outputs[${index}], instance ${id} has another point as its keypoint 0; keep their order`;
    }
  }
  return undefined;
};
