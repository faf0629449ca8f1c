import { fillPolygons } from '@maskline/masks';
import { createContext } from '../context.js';
import type { DatasetInfo } from '../dataset-info.js';
import type { Box, Size } from '../geometry.js';
import type { Id } from '../ids.js';
import type { Instance, InstanceInput } from '../instance.js';
import type { Color } from '../layer.js';
import { boxOutline } from '../outline.js';
import type { Sample } from '../model.js';
import { createSample } from '../sample.js';

/** An object is painted as rectangles of whole pixels, so its labels are exact. */
interface SceneObject extends Omit<InstanceInput, 'id' | 'label'> {
  readonly parts: readonly Box[];
}

export interface Scene {
  /** Completes "failed on". */
  readonly name: string;
  readonly objects: readonly SceneObject[];
}

const SIZE: Size = { width: 161, height: 113 };
const BACKGROUND: Color = [120, 130, 110];
const OBJECT: Color = [40, 70, 100];
const HIGHLIGHT: Color = [230, 200, 240];

/** So many that no partner is drawn twice, and an id names one object. */
const PARTNERS = 2 ** 30;

/** The checks' objects have the labels 0 to 3, of which each is rarer than the last. */
const DATASET: DatasetInfo = {
  categories: ['a', 'b', 'c', 'd'].map((name, id) => ({ id, name })),
  classCounts: () => ({ instances: [1000, 100, 10, 1], images: [500, 50, 5, 1] }),
};

const FRAME: Box[] = [
  [92, 14, 146, 26],
  [92, 44, 146, 56],
  [92, 26, 106, 44],
  [130, 26, 146, 44],
];

const NOSE: Box = [16, 12, 33, 29];

/** Nothing is symmetric about the middle, so a label that misses a flip or a turn lands elsewhere. */
export const MIXED: Scene = {
  name: 'an image with a polygon, runs with a hole, a bare box and a crowd',
  objects: [
    {
      parts: [
        [12, 10, 36, 66],
        [36, 42, 78, 66],
      ],
      shape: [[12, 10, 36, 10, 36, 42, 78, 42, 78, 66, 12, 66]],
      // A nose, then a left and a right eye.
      keypoints: [24.5, 20.5, 2, 66.5, 54.5, 2, 22.5, 56.5, 2],
      keypointMirror: [0, 2, 1],
    },
    { parts: FRAME, shape: fillPolygons(FRAME.map(boxOutline), SIZE) },
    { parts: [[84, 68, 124, 96]], box: [84, 68, 124, 96] },
    { parts: [[20, 84, 56, 106]], shape: fillPolygons([boxOutline([20, 84, 56, 106])], SIZE), crowd: true },
  ],
};

export const EMPTY: Scene = { name: 'an image with no instances', objects: [] };

export const CROWDED: Scene = {
  name: 'an image with 704 instances',
  objects: Array.from({ length: 32 * 22 }, (_, index) => {
    const [x, y] = [1 + 5 * (index % 32), 1 + 5 * Math.floor(index / 32)];
    const box: Box = [x, y, x + 4, y + 4];
    return { parts: [box], box, shape: [boxOutline(box)] };
  }),
};

export interface Case {
  readonly scene: Scene;
  readonly seed: number;
  /** The id of an object to paint in another colour, or `noseOf` or `boxOf` one. */
  readonly highlight?: Id;
}

const idOf = (imageId: number, index: number): string => `${imageId}/${index}`;

/** Whether an id is one of a scene's or a partner's, and not one that a transform made up. */
export const isPainted = (id: Id): boolean => typeof id === 'string' && /^\d+\/\d+$/.test(id);

/** The image that an object was painted on: 0 for the input, and more for a partner. */
export const imageOf = (id: Id): number => parseInt(String(id));

/** A highlight for only the pixels around an object's first keypoint. */
export const noseOf = (id: Id): Id => `${id}/nose`;

/** A highlight for all of an object's box. */
export const boxOf = (id: Id): Id => `${id}/box`;

/** An object of `MIXED`, which partners show too, as it was painted. */
export const originalOf = (id: Id): Instance | undefined =>
  isPainted(id) ? originals.at(Number(String(id).split('/')[1])) : undefined;

const originals = paint(MIXED, 0, undefined).instances;

/** A fresh input. Its partners have objects only if it has, and each is shown to `onPartner` when drawn. */
export function sampleOf({ scene, seed, highlight }: Case, onPartner?: (partner: Sample) => void): Sample {
  const get = (index: number): Sample => {
    const partner = paint(scene === EMPTY ? EMPTY : MIXED, index + 1, highlight);
    onPartner?.(partner);
    return partner;
  };
  const context = createContext({ seed, partners: { length: PARTNERS, get }, dataset: DATASET });
  return { ...paint(scene, 0, highlight), context };
}

function paint({ objects }: Scene, imageId: number, highlight: Id | undefined): Sample {
  const data = new Uint8Array(3 * SIZE.width * SIZE.height);
  const fill = ([left, top, right, bottom]: Box, color: Color): void => {
    const [start, end] = [3 * (top * SIZE.width + left), 3 * (top * SIZE.width + right)];
    for (let at = start; at < end; at++) data[at] = color[at % 3];
    for (let row = 1; row < bottom - top; row++) data.copyWithin(start + 3 * row * SIZE.width, start, end);
  };
  fill([0, 0, SIZE.width, SIZE.height], BACKGROUND);
  const instances = objects.map(({ parts, box, shape, crowd, keypoints, keypointMirror }, index): InstanceInput => {
    const id = idOf(imageId, index);
    for (const part of parts) fill(part, id === highlight ? HIGHLIGHT : OBJECT);
    if (keypoints && highlight === noseOf(id)) fill(NOSE, HIGHLIGHT);
    if (highlight === boxOf(id)) fill(originals[index].box, HIGHLIGHT);
    // Copies, so that a transform that edits its input cannot spoil the next case.
    return {
      id,
      label: index % 4,
      crowd,
      box: box && [...box],
      shape: shape && ('counts' in shape ? structuredClone(shape) : shape.map((part) => Array.from(part))),
      keypoints: keypoints?.slice(),
      keypointMirror: keypointMirror?.slice(),
      fields: { painted: index },
    };
  });
  return createSample({ picture: { kind: 'raw', ...SIZE, data }, imageId, instances });
}
