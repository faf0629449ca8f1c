// NMS of 10,000 boxes, in calls a second. They are a detector's: many guesses at each of `objects` objects.
import { nms } from '@maskline/predictions';
import { jobFromArguments } from '../job.js';
import { serveRates } from './timing.js';

const COUNT = 10_000;
const { objects = COUNT, seconds } = jobFromArguments();

/** bench/peers/torchvision_nms.py draws the same numbers. */
let state = 1;
const draw = (): number => (state = (state * 48271) % 2147483647) / 2147483647;

const places = Array.from({ length: objects }, () => [
  1000 * draw(),
  1000 * draw(),
  10 + 90 * draw(),
  10 + 90 * draw(),
]);
const boxes = new Float32Array(4 * COUNT).map((_, at) => {
  const place = places[(at >> 2) % objects];
  return place[at % 2] + place[2 + (at % 2)] * ((at % 4 < 2 ? -0.6 : 0.4) + 0.2 * draw());
});
const scores = new Float32Array(COUNT).map(draw);

await serveRates(() => Math.sign(nms({ boxes, scores }, { iou: 0.5 }).length), { seconds: seconds / 4 });
