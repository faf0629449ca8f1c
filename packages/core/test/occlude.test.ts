import { type Box, type Sample, settle } from '@maskline/core';
import { occlude } from '@maskline/core/plugin';
import { describe, expect, it } from 'vitest';
import { blank, grid, rectangle } from './samples.js';

const COVER: Box = [3, 0, 8, 3];
const scene = () =>
  blank(8, 4, [
    { id: 'cut', label: 0, shape: rectangle(1, 1, 6, 3), keypoints: [1.5, 1.5, 2, 5, 2, 2, 5, -2, 2, 0, 0, 0] },
    { id: 'covered', label: 0, shape: rectangle(6, 0, 8, 2) },
    { id: 'loose box', label: 0, box: [0, 0, 8, 4], shape: rectangle(4, 0, 6, 2) },
    { id: 'clear', label: 0, box: [0.2, 3, 4.2, 4], shape: rectangle(0, 3, 4, 4) },
    { id: 'cut box', label: 0, box: [0.25, 0.25, 4, 1.75] },
    { id: 'covered box', label: 0, box: [4, 0, 6, 2] },
  ]);
const summary = ({ instances }: Sample) => instances.map(({ id, box, visibility }) => `${id} ${box} ${visibility}`);

describe.each([
  ['a rectangle', COVER],
  ['a stencil', [blank(8, 4, [{ label: 0, shape: rectangle(...COVER) }]).instances[0].mask!]],
])('occluding with %s', (_, cover) => {
  it('cuts masks, hides keypoints and drops what is covered', () => {
    const result = settle(occlude(scene(), cover, { reason: 'painted' }));
    expect(summary(result)).toEqual(['cut 1,1,6,3 1', 'clear 0.2,3,4.2,4 1', 'cut box 0.25,0.25,4,1.75 1']);
    expect(grid(result)).toEqual(['........', '.##.....', '.##.....', '........']);
    expect(result.instances[0].keypoints).toEqual([1.5, 1.5, 2, 5, 2, 1, 5, -2, 2, 0, 0, 0]);
    expect(result.context.tally.droppedInstances).toEqual({ painted: 2, 'empty-mask': 1 });
  });

  it.each([
    [{ lowerVisibility: true }, 'cut 1,1,6,3 0.4', 'cut box 0.25,0.25,4,1.75 0.75'],
    [{ shrinkBoxes: true }, 'cut 1,1,3,3 1', 'cut box 0.25,0.25,3,1.75 1'],
    [{ lowerVisibility: true, shrinkBoxes: true }, 'cut 1,1,3,3 0.4', 'cut box 0.25,0.25,3,1.75 0.75'],
  ])('measures what is left with %j', (options, cut, cutBox) => {
    const result = occlude(scene(), cover, options);
    expect(summary(result)).toEqual([cut, 'clear 0.2,3,4.2,4 1', cutBox]);
    expect(result.context.tally.droppedInstances).toEqual({ occluded: 3 });
  });

  it('lowers visibility by each cover in turn, and counts no pixel twice', () => {
    const once = occlude(scene(), cover, { lowerVisibility: true });
    expect(occlude(once, [2, 0, 5, 4], { lowerVisibility: true }).instances[0].visibility).toBe(0.2);
  });
});

it('leaves all in place under an empty stencil', () => {
  expect(summary(settle(occlude(scene(), [])))).toEqual(summary(scene()));
});
