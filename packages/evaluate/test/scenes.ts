// Seeded truths and results that are full of what evaluators get wrong: ties of scores and of IoUs, IoUs right on a
// threshold, areas on the border of two sizes, crowds, boxes past the image or with no area, and empty images.
import { createRandom } from '@maskline/core';
import type { EvaluationType } from '@maskline/evaluate';
import { encodeCounts, fillPolygons } from '@maskline/masks';
import { rectangle } from './support.js';

const SIZE = { width: 160, height: 120 };
const CATEGORIES = [7, 2, 30, 11];

export function scene(seed: number, type: EvaluationType) {
  const random = createRandom(seed);
  const upTo = (count: number) => Math.floor(random.between(0, count));
  const pick = <T>(choices: readonly T[]) => choices[upTo(choices.length)];
  const times = <T>(count: number, make: (index: number) => T) => Array.from({ length: count }, (_, i) => make(i));
  const points = type === 'keypoints' && seed % 2 === 0 ? 5 : 17;

  const side = () => pick([4, 10, 20, 20.2, 32, 40, 40.4, 96, 100]);
  const anyBox = () => [pick([-5, 0, 0.1, 10, 10.7, 90]), pick([-3.3, 0, 10, 50]), side(), side()];
  const near = ([x, y, width, height]: number[]) => [
    x + pick([0, 0, 0, 2, -2]),
    y,
    width * pick([1, 1, 0.5, 0.55, 0.75, 0.9, 0.95, 2]),
    height,
  ];
  const rle = (box: number[], compressed: boolean) => {
    const { counts } = fillPolygons(rectangle(box), SIZE);
    return { size: [SIZE.height, SIZE.width], counts: compressed ? encodeCounts(counts) : [...counts] };
  };

  // Not in order, and 9 comes before 10 only as a number.
  const imageIds = [10, 9, 300, 25, 1, 4].map((id) => (seed % 5 === 0 ? `image ${id}` : id));
  const annotations = times(10 + upTo(40), (index) => {
    const bbox = anyBox();
    const iscrowd = Number(index > 0 && random.chance(0.15));
    const isFlat = type !== 'segm' && index > 0 && random.chance(0.08);
    const share = index === 0 ? 1 : pick([0, 0.3, 1]);
    const keypoints = times(points, () =>
      random.chance(share) ? [bbox[0] + upTo(bbox[2]), bbox[1] + upTo(bbox[3]), pick([1, 2])] : [0, 0, 0],
    );
    return {
      id: 500 - index,
      image_id: pick(imageIds.slice(0, 4)),
      category_id: pick(CATEGORIES.slice(0, 3)),
      iscrowd,
      bbox: isFlat ? bbox.with(2, 0) : bbox,
      area: pick([bbox[2] * bbox[3], bbox[2] * bbox[3] * 0.6, 32 ** 2, 96 ** 2]),
      segmentation: isFlat && random.chance(0.5) ? [] : iscrowd ? rle(bbox, false) : rectangle(bbox),
      keypoints: keypoints.flat(),
      num_keypoints: keypoints.filter(([, , flag]) => flag > 0).length,
    };
  });

  const parts = pick(
    type === 'keypoints'
      ? [['keypoints'], ['keypoints', 'bbox'], ['keypoints', 'segmentation']]
      : [['bbox'], ['segmentation'], ['bbox', 'segmentation']],
  );
  const isCrowded = seed % 3 === 0;
  const results = times(isCrowded ? 260 : 1 + upTo(80), () => {
    const truth = isCrowded && random.chance(0.5) ? annotations[0] : pick(annotations);
    const bbox = random.chance(0.8) ? near(truth.bbox) : anyBox();
    const spread = pick([0, 1, 3, 10]);
    const geometry: Record<string, unknown> = {
      bbox,
      segmentation: parts.includes('bbox') && random.chance(0.3) ? rectangle(bbox) : rle(bbox, true),
      keypoints: truth.keypoints.map((value, i) => (i % 3 === 2 ? 1 : value + random.between(-spread, spread))),
    };
    return {
      image_id: random.chance(0.95) ? truth.image_id : pick(imageIds.slice(0, 5)),
      category_id: random.chance(0.95) ? truth.category_id : pick(CATEGORIES),
      score: random.chance(0.7) ? pick([0, 0.3, 0.5, 0.9]) : random.between(-1, 2),
      ...Object.fromEntries(parts.map((part) => [part, geometry[part]])),
    };
  });

  const images = imageIds.map((id) => ({ id, file_name: `${id}.jpg`, ...SIZE }));
  const categories = CATEGORIES.map((id) => ({ id, name: `class ${id}` }));
  const sigmas = points === 17 ? undefined : times(points, () => random.between(0.02, 0.2));
  return { truth: { images, annotations, categories }, results, sigmas };
}
