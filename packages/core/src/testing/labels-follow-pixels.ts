import { paintBytes } from '@maskline/masks';
import type { Id } from '../ids.js';
import type { Instance } from '../instance.js';
import { fillMask } from '../mask.js';
import type { Sample } from '../model.js';
import { firstDifference } from './difference.js';
import { Footprint } from './footprint.js';
import type { Check } from './sample-checks.js';
import { CROWDED, isPainted, sampleOf } from './scenes.js';
import { droppedCount, labelsOf } from './harness.js';

const VISIBLE = 2;

/** Runs the transform once more for each object, with only that object repainted, and looks at what changes. */
export const labelsFollowPixels: Check = async (harness, testCase) => {
  const input = sampleOf(testCase);
  const outputs = await harness.run(input);
  const pictures = await Promise.all(outputs.map(async (output) => harness.render(output)));
  const labels = outputs.map(labelsOf);
  const idsOf = (samples: readonly Sample[]): Id[] => samples.flatMap(({ instances }) => instances.map(({ id }) => id));
  // Of hundreds, the last is the one that a cap or a byte-sized index would get wrong.
  const ids = testCase.scene === CROWDED ? idsOf([input]).slice(-1) : idsOf([input, ...outputs]).filter(isPainted);

  for (const id of new Set(ids)) {
    const repainted = await harness.run(sampleOf({ ...testCase, highlight: id }));
    if (firstDifference(labels, repainted.map(labelsOf)) !== undefined) {
      return 'the labels depend on the colours of the input, so this check cannot follow an object; skip it if that is meant';
    }
    for (const [index, output] of outputs.entries()) {
      const footprint = new Footprint(pictures[index], await harness.render(repainted[index]));
      const instances = output.instances.filter((instance) => instance.id === id);
      const fault = instances.length > 0 ? labelFault(instances, footprint) : lossFault(input, footprint);
      if (fault) return `in outputs[${index}], instance ${id} ${fault}`;
    }
  }
  return undefined;
};

function lossFault(input: Sample, footprint: Footprint): string | undefined {
  const shown = droppedCount(input) === 0 && footprint.findSure(() => true);
  return shown ? `still shows at ${shown}, but is gone and was not counted; drop with keepInstances` : undefined;
}

/** A transform may copy an object, so one id can have several instances. */
function labelFault(instances: readonly Instance[], footprint: Footprint): string | undefined {
  const fault =
    maskFault(instances, footprint) ??
    boxFault(instances, footprint) ??
    instances.map((instance) => keypointFault(instance, footprint)).find(Boolean);
  return fault && `${fault}; move a sample only with place, and cut the masks that you paint over`;
}

function maskFault(instances: readonly Instance[], footprint: Footprint): string | undefined {
  const masks = instances.flatMap(({ mask }) => mask ?? []);
  if (masks.length === 0) return undefined;
  const { width, height } = footprint;
  const bitmap = new Uint8Array(width * height);
  paintBytes(fillMask(masks, footprint), bitmap, width);
  const isMasked = (x: number, y: number): boolean => bitmap[y * width + x] === 1;
  const isClear = (x: number, y: number): boolean => !isMasked(x, y);

  const missed = footprint.findSure((x, y) => !footprint.near(x, y, isMasked));
  if (missed) return `shows at ${missed}, outside its mask`;
  const stray = footprint.findUntouched(bitmap, (x, y) => !footprint.near(x, y, isClear));
  return stray && `does not show at ${stray}, inside its mask`;
}

function boxFault(instances: readonly Instance[], footprint: Footprint): string | undefined {
  const isBoxed = (x: number, y: number): boolean =>
    instances.some(({ box }) => x + 2 > box[0] && x - 1 < box[2] && y + 2 > box[1] && y - 1 < box[3]);
  const missed = footprint.findSure((x, y) => !isBoxed(x, y));
  return missed && `shows at ${missed}, outside its box`;
}

function keypointFault({ keypoints }: Instance, footprint: Footprint): string | undefined {
  if (!keypoints) return undefined;
  for (let at = 0; at < keypoints.length; at += 3) {
    const [x, y, flag] = keypoints.slice(at, at + 3);
    if (flag === VISIBLE && !footprint.shows(x, y)) {
      return `does not show at its keypoint ${at / 3}`;
    }
  }
  // The three points go round clockwise. A mirror keeps that only if it also swaps left and right.
  const [noseX, noseY, noseFlag, leftX, leftY, leftFlag, rightX, rightY, rightFlag] = keypoints;
  const turn = (leftX - noseX) * (rightY - noseY) - (leftY - noseY) * (rightX - noseX);
  return noseFlag && leftFlag && rightFlag && turn < 0
    ? 'has its left and right keypoints the wrong way round'
    : undefined;
}
