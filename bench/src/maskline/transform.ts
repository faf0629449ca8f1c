// One transform on one decoded image, rendered to bytes, in images a second.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { applyTransform, createSample, seeded, type Transform } from '@maskline/core';
import { perspective } from '@maskline/perspective';
import * as pixels from '@maskline/photometric';
import { readPicture, render, renderInto } from '@maskline/pixels';
import { pipe } from 'rxjs';
import { jobFromArguments } from '../job.js';
import type { SingleTransform } from '../workloads.js';
import { serveRates } from './timing.js';

/** Each with the defaults of its counterpart in Albumentations. */
const TRANSFORMS: Record<SingleTransform, Transform> = {
  brightnessContrast: pixels.brightnessContrast(),
  hsvShifts: pixels.hsvShifts({
    hue: [-20 / 180, 20 / 180],
    saturation: [-30 / 255, 30 / 255],
    value: [-20 / 255, 20 / 255],
  }),
  gamma: pixels.gamma(),
  gaussianNoise: pixels.gaussianNoise({ sigma: [0.2 * 255, 0.44 * 255] }),
  motionBlur: pixels.motionBlur(),
  boxBlur: pixels.boxBlur(),
  medianBlur: pixels.medianBlur(),
  sharpen: pixels.sharpen(),
  clahe: pixels.clahe(),
  recompress: pixels.recompress({ quality: [99, 100] }),
  eraseHoles: pixels.eraseHoles(),
  perspective: perspective({ probability: 1 }),
};

const { data, seconds } = jobFromArguments();
const images = join(data, 'coco/images');
const file = await readPicture(join(images, readdirSync(images).sort()[0]));
const sample = createSample({ picture: await render(createSample({ picture: file })) });
// Reused, as a batch's memory is, and as malloc does for the peer.
const { width, height } = sample;
const target = { data: new Uint8Array(3 * width * height), width, height, layout: 'hwc' } as const;
let seed = 0;

async function step(name: string): Promise<number> {
  const [changed] = await applyTransform(pipe(seeded(seed++), TRANSFORMS[name as SingleTransform]), sample);
  await renderInto(changed, target);
  return 1;
}

await serveRates(step, { seconds: seconds / 4 });
