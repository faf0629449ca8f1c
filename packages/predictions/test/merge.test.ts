import { createRandom } from '@maskline/core';
import { createRuns, decodeCounts, encodeCounts, fillBox, fillPolygons, intersection } from '@maskline/masks';
import { mergeTiles, type TileResult, toTileResults } from '@maskline/predictions';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { block, type Figure, fragmentsOf, gridOf, resultsOf, SEEDED, type Window } from './scenes.js';

const SIZE = { width: 56, height: 40 };
const LEFT: Window = [0, 0, 32, 40];
const RIGHT: Window = [24, 0, 56, 40];

const sorted = (results: readonly object[]) => results.map((each) => JSON.stringify(each)).sort();
const wholes = (figures: readonly Figure[]) => sorted(figures.flatMap((figure) => resultsOf(figure, SIZE)));
const withoutMask = <Result extends object>(result: Result) => ({ ...result, segmentation: undefined });
const found = (tile: Window, bbox: Window, more: Partial<TileResult> = {}): TileResult => ({
  ...{ image_id: 1, category_id: 1, score: 1 },
  ...{ tile, bbox, ...more },
});

/** The image, divided among the nearest of some points: objects of any size that all touch their neighbours. */
function cells(seed: number, count: number): Figure[] {
  const random = createRandom(seed);
  const points = Array.from({ length: count }, () => [random.between(0, SIZE.width), random.between(0, SIZE.height)]);
  const owners = Array.from({ length: SIZE.width * SIZE.height }, (_, at) => {
    const distances = points.map(([x, y]) => Math.hypot((at % SIZE.width) - x, Math.floor(at / SIZE.width) - y));
    return distances.indexOf(Math.min(...distances));
  });
  return points.map((_, index) => (x, y) => owners[y * SIZE.width + x] === index);
}

describe('mergeTiles', () => {
  it('gives back touching objects of any size exactly, in whatever order the tiles come', () => {
    const between = (min: number, max: number) => fc.integer({ min, max });
    fc.assert(
      fc.property(fc.nat(), between(1, 9), between(20, 36), between(3, 10), (seed, count, side, overlap) => {
        const figures = cells(seed, count);
        const fragments = fragmentsOf(figures, gridOf(SIZE, side, overlap), SIZE);
        expect(sorted(mergeTiles(fragments))).toEqual(wholes(figures));
        expect(sorted(mergeTiles(fragments.toReversed()))).toEqual(wholes(figures));
      }),
      { ...SEEDED, numRuns: 30 },
    );
  });

  it.each([0, 1, 2, 6])('joins a long object and keeps its neighbour apart, with an overlap of %d', (overlap) => {
    const figures = [block(2, 4, 54, 12), block(5, 12, 50, 30)];
    const fragments = fragmentsOf(figures, gridOf(SIZE, 20, overlap), SIZE);
    expect(sorted(mergeTiles(fragments))).toEqual(wholes(figures));
    expect(sorted(mergeTiles(fragments.map(withoutMask)).map(({ bbox }) => bbox))).toEqual([
      '[2,4,52,8]',
      '[5,12,45,18]',
    ]);
  });

  it('keeps apart objects that touch where two tiles do, if a third sees across', () => {
    const figures = [block(4, 2, 28, 10), block(28, 2, 52, 10)];
    const tiles = [0, 20, 28].map((left): Window => [left, 0, left + 28, 40]);
    expect(sorted(mergeTiles(fragmentsOf(figures, tiles, SIZE)))).toEqual(wholes(figures));
  });

  it('joins fragments that stop short of a thin strip', () => {
    const [left, right]: Window[] = [
      [0, 0, 29, 40],
      [28, 0, 56, 40],
    ];
    const fragments = [
      ...fragmentsOf([block(5, 5, 28, 15)], [left], SIZE),
      ...fragmentsOf([block(29, 5, 50, 15)], [right], SIZE),
    ];
    expect(mergeTiles(fragments).map(({ bbox }) => bbox)).toEqual([[5, 5, 45, 10]]);
  });

  it('keeps apart objects that meet end to end in the strip, and one inside the box of another', () => {
    const frame: Figure = (x, y) => block(10, 14, 46, 38)(x, y) && !block(14, 18, 42, 34)(x, y);
    const figures = [block(4, 2, 28, 10), block(28, 2, 52, 10), frame, block(16, 20, 40, 32)];
    expect(sorted(mergeTiles(fragmentsOf(figures, [LEFT, RIGHT], SIZE)))).toEqual(wholes(figures));
  });

  it('joins the arms of a U that one tile takes for two objects', () => {
    const arms = [block(4, 4, 50, 10), block(4, 20, 50, 26)];
    const u: Figure = (x, y) => [...arms, block(4, 4, 10, 26)].some((part) => part(x, y));
    const fragments = [...fragmentsOf([u], [LEFT], SIZE), ...fragmentsOf(arms, [RIGHT], SIZE)];
    expect(sorted(mergeTiles(fragments))).toEqual(wholes([u]));
    expect(mergeTiles(fragments.map(withoutMask)).map(({ bbox }) => bbox)).toEqual([[4, 4, 46, 22]]);
  });

  it('keeps an L apart from what lies in its box, by boxes alone', () => {
    const figures: Figure[] = [(x, y) => block(4, 2, 50, 8)(x, y) || block(4, 2, 10, 36)(x, y), block(20, 12, 50, 36)];
    const tiles = [0, 16].flatMap((top) => [0, 24].map((left): Window => [left, top, left + 32, top + 24]));
    const merged = mergeTiles(fragmentsOf(figures, tiles, SIZE).map(withoutMask));
    expect(sorted(merged.map(({ bbox }) => bbox))).toEqual(['[20,12,30,24]', '[4,2,46,34]']);
  });

  it('takes whole images beside their tiles', () => {
    const figures = cells(1, 6);
    const fragments = fragmentsOf(figures, [...gridOf(SIZE, 24, 6), [0, 0, 56, 40]], SIZE);
    expect(sorted(mergeTiles(fragments))).toEqual(wholes(figures));
  });

  it('takes the better of two whole views, but a whole view before a cut one, with the best score', () => {
    const twice = [found(LEFT, [26, 2, 3, 8], { score: 0.6 }), found(RIGHT, [26.5, 2, 3, 9], { score: 0.7 })];
    const cut = [found(LEFT, [28, 20, 4, 11], { score: 0.9 }), found(RIGHT, [28, 20, 12, 10], { score: 0.5 })];
    expect(mergeTiles([...twice, ...cut])).toEqual([
      { image_id: 1, category_id: 1, score: 0.9, bbox: [28, 20, 12, 10] },
      { image_id: 1, category_id: 1, score: 0.7, bbox: [26.5, 2, 3, 9] },
    ]);
  });

  it('never joins across images or categories, within a tile, or below minAgreement', () => {
    const first = found(LEFT, [27, 0, 2, 10]);
    const other = found(RIGHT, [27, 2, 2, 10]);
    expect(mergeTiles([first, other])).toHaveLength(1);
    expect(mergeTiles([first, other], { minAgreement: 0.7 })).toHaveLength(2);
    for (const change of [{ image_id: 9007199254740993n }, { category_id: 2 }, { tile: LEFT }]) {
      expect(mergeTiles([first, { ...other, ...change }])).toHaveLength(2);
    }
    expect(mergeTiles([])).toEqual([]);
  });

  it('joins rotated boxes by their own outlines', () => {
    const [cos, sin] = [Math.cos(0.5), Math.sin(0.5)];
    // Two ships side by side, each seen from one end to just past the strip.
    const half = (tile: Window, along: number, beside: number) => {
      const [x, y] = [28 + along * cos - beside * sin, 20 + along * sin + beside * cos];
      return found(tile, [x - 12, y - 8, 24, 16], { rotated_box: [x, y, 26, 2, 0.5] });
    };
    const merged = mergeTiles([half(LEFT, -7, 0), half(LEFT, -7, 2), half(RIGHT, 7, 2), half(RIGHT, 7, 0)]);
    expect(merged.map((result) => result.rotated_box)).toEqual(
      [0, 2].map((beside) => [28 - beside * sin, 20 + beside * cos, 40, 2, 0.5].map((each) => expect.closeTo(each, 6))),
    );
  });

  it('takes each keypoint from the tile that is surer of it', () => {
    const fragments = [
      found(LEFT, [10, 0, 22, 10], { keypoints: [12, 5, 0.9, 31, 5, 0.2, 0, 0, 0] }),
      found(RIGHT, [24, 0, 22, 10], { keypoints: [24, 5, 0.1, 40, 5, 0.8, 44, 6, -1] }),
    ];
    expect(mergeTiles(fragments)[0].keypoints).toEqual([12, 5, 0.9, 40, 5, 0.8, 44, 6, -1]);
  });

  it('writes masks as polygons or plain runs', () => {
    const fragments = fragmentsOf([block(4, 4, 50, 10)], [LEFT, RIGHT], SIZE);
    const whole = fillBox([4, 4, 50, 10], SIZE);
    expect(fillPolygons(mergeTiles(fragments, { form: 'polygons' })[0].segmentation!, SIZE)).toEqual(whole);
    expect(mergeTiles(fragments, { form: 'rle' })[0].segmentation).toEqual({
      size: [40, 56],
      counts: [...whole.counts],
    });
  });

  it('joins a road through the tiles of an image of 40,000 x 40,000', () => {
    const size = { width: 40_000, height: 40_000 };
    const road = fillBox([0, 20_000, 40_000, 20_010], size);
    const fragments = gridOf({ width: 40_000, height: 1 }, 512, 64).map(([left, , right]) => {
      const tile: Window = [left, 19_800, right, 20_312];
      const counts = encodeCounts(intersection(road, fillBox(tile, size)).counts);
      return found(tile, [left, 20_000, 512, 10], { segmentation: { size: [40_000, 40_000], counts } });
    });
    const merged = mergeTiles(fragments);
    expect(merged.map(({ bbox }) => bbox)).toEqual([[0, 20_000, 40_000, 10]]);
    expect(merged[0].segmentation!.counts).toBe(encodeCounts(road.counts));
  });

  const ONE = found(LEFT, [0, 0, 4, 4]);
  it.each([
    [[[ONE]], 'results[0] must be one result of toTileResults'],
    [
      [{ ...ONE, tile: undefined }],
      'the tile of a result must be a box, as toTileResults gives, but is undefined (image 1)',
    ],
    [[{ ...ONE, score: NaN }], 'the score of a result must be a finite number'],
    [[{ ...ONE, bbox: [0, 0, NaN, 4] }], 'bbox[2] must be a finite number'],
    [
      [{ ...ONE, segmentation: [[0, 0, 4, 0, 4, 4]] }],
      'must be compressed RLE, as toTileResults gives, but is polygons',
    ],
  ])('refuses %j', (results, message) => {
    expect(() => mergeTiles(results as never)).toThrow(message);
  });
});

describe('toTileResults', () => {
  // The tile from 24, 8 to 56, 40, at twice its size.
  const geometry = {
    imageIds: ['a'],
    sizes: { data: [64, 64] },
    sourceSizes: { data: [40, 56] },
    toCanvas: { data: [2, 0, -48, 0, 2, -16] },
    format: { canvas: { width: 64, height: 64 }, boxes: 'xyxy', labels: 'id' },
  } as const;
  const masks = { runs: [fillBox([0, 4, 20, 12], geometry.format.canvas)] };
  const prediction = { boxes: [0, 4, 20, 12], scores: [0.5], labels: [3], masks };

  it('maps back to the whole image, and notes what the model saw', () => {
    const [{ segmentation, ...result }] = toTileResults(geometry, [prediction]);
    expect(result).toEqual({ image_id: 'a', category_id: 3, score: 0.5, bbox: [24, 10, 10, 4], tile: [24, 8, 56, 40] });
    expect(createRuns(decodeCounts(segmentation!.counts), SIZE)).toEqual(fillBox([24, 10, 34, 14], SIZE));
  });

  it("leaves a letterbox out of a tile's window", () => {
    const boxed = { ...geometry, tileWindows: { data: [24, 10, 56, 38] } };
    expect(toTileResults(boxed, [prediction])[0].tile).toEqual([24, 10, 56, 38]);
  });

  it('names itself in errors', () => {
    expect(() => toTileResults(geometry, [{ ...prediction, scores: [NaN] }])).toThrow(/^toTileResults: scores\[0\]/);
    expect(() => toTileResults(geometry, [prediction], { form: 'rle' } as object)).toThrow('given to mergeTiles');
  });
});
