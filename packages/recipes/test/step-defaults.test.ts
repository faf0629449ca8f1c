import { IMAGENET } from '@maskline/normalize';
import { describe, expect, it } from 'vitest';
import { BUILT_INS } from '../dist/steps/built-ins.js';
import { withDefaults } from '../dist/steps/with-defaults.js';
import { checkpointOf, data, digests, open } from './steps-support.js';

const SIZED = /^(center|classRatio|five|instance|random|randomResized|ten)Crop$|^(crop|letterbox|mosaic|pad|tiles)$/;
const steps = [{ use: 'flip' }];

const REQUIRED = {
  inEpochs: { steps },
  multiCrop: { size: 20, count: 2 },
  normalize: IMAGENET,
  pad: { size: 80 },
  resize: { size: 16 },
  resizePerBatch: { sizes: [16] },
  resizeShortestEdge: { size: 16 },
  retinaNetTargets: { convention: 'torchvision' },
};

const WITHOUT_DEFAULTS = ['boxesFromMasks', 'inRandomOrder', 'oneOf', 'sequence', 'skipEmpty', 'withProbability'];

const CASES = [
  ...[...BUILT_INS.transform.keys(), ...BUILT_INS.hook.keys()]
    .filter((use) => !WITHOUT_DEFAULTS.includes(use))
    .map((use) => ({ use, ...(SIZED.test(use) && { size: 28 }), ...REQUIRED[use] })),
  { use: 'copyPaste', source: 'mirror' },
  { use: 'crop', size: 20, position: { x: 0.5, y: 1 } },
  { use: 'photometricDistort', convention: 'yolact' },
  { use: 'sharpen', method: 'gaussian' },
  { use: 'retinaNetTargets', convention: 'keras-cv', strides: [8, 16], positiveIou: 0.3 },
  { use: 'ssdTargets', positiveIou: 0.3, grids: [6, 5, 4, 3, 2, 1] },
];

const pipelineOf = (step) => (BUILT_INS.hook.has(step.use) ? data([], { collate: { hooks: [step] } }) : data([step]));

it.each(CASES)('$use gives the same bytes, and resumes, with its defaults written out, case %#', async (step) => {
  const [written] = withDefaults([step]);
  expect(written).not.toEqual(step);
  const settings = { epochs: 3 };
  const [, ...rest] = await digests(pipelineOf(step), settings);
  const resume = await checkpointOf(pipelineOf(step), settings);
  expect(await digests(pipelineOf(written), { ...settings, resume })).toEqual(rest);
});

describe('a checkpoint', () => {
  const resize = { use: 'resize', size: 16 };
  const inside = (step) => [{ use: 'mixup', partner: [{ use: 'oneOf', steps: [step] }] }];

  async function mismatches(before: object[], after: object[]) {
    const loader = open(data(after), { resume: await checkpointOf(data(before)), allowMismatch: true });
    await loader.ready();
    await loader.close();
    return loader.mismatches;
  }

  it('takes a default that is left out later, at any depth', async () => {
    expect(await mismatches(inside({ use: 'zoomOut', fill: [0, 0, 0] }), inside({ use: 'zoomOut' }))).toEqual([]);
  });

  it('names the default where another value takes its place', async () => {
    expect(await mismatches(inside({ use: 'flip' }), inside({ use: 'flip', probability: 1 }))).toEqual([
      'options.train[0].partner[0].steps[0].probability was 0.5 and is 1',
    ]);
  });

  it('does not take antialiasing for the default after a step that may have turned it off', async () => {
    const first = { use: 'sequence', steps: [{ use: 'resize', size: 32, antialias: false }] };
    expect(await mismatches([first, resize], [first, { ...resize, antialias: true }])).toEqual([
      'options.train[1].antialias was not set and is true',
    ]);
    expect(withDefaults([{ use: 'other#step', steps: 3 }, resize])).toEqual([{ use: 'other#step', steps: 3 }, resize]);
  });
});
