import { chain, IDENTITY, invert, mirrorX, moveBox, movePoint, place, rotation, scaling, settle } from '@maskline/core';
import { fromCocoKeypoints, toCocoKeypoints, translation } from '@maskline/core';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { blank, grid, rectangle } from './samples.js';

const code = (code: string, fields = {}) => expect.objectContaining({ code, ...fields });

describe('matrices', () => {
  const entry = fc.integer({ min: -300, max: 300 }).map((hundredths) => hundredths / 100);
  const matrix = fc
    .tuple(entry, entry, entry, entry, entry, entry)
    .filter((m) => Math.abs(m[0] * m[4] - m[1] * m[3]) > 0.1);

  it('chain from left to right, invert, and bound moved corners', () => {
    const property = fc.property(matrix, matrix, entry, entry, (a, b, x, y) => {
      const close = (values: number[]) => values.map((value) => expect.closeTo(value, 8));
      expect(movePoint(chain(a, b), x, y)).toEqual(close(movePoint(b, ...movePoint(a, x, y))));
      expect(movePoint(invert(a), ...movePoint(a, x, y))).toEqual(close([x, y]));
      const corners = [x, x + 2].flatMap((cx) => [y, y + 1].map((cy) => movePoint(a, cx, cy)));
      const [xs, ys] = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
      const bounds = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
      expect(moveBox(a, [x, y, x + 2, y + 1])).toEqual(close(bounds));
    });
    fc.assert(property, { seed: 1 });
  });

  it('turn anticlockwise on screen, exactly for quarter turns', () => {
    expect(movePoint(rotation(90), 1, 0)).toEqual([0, -1]);
  });
});

describe('createSample', () => {
  it('clips boxes, and takes a missing one from the mask', () => {
    const { instances } = blank(200, 50, [
      { label: 0, box: [190, 10, 200.6, 30] },
      { label: 0, shape: rectangle(1, 1, 4, 4) },
    ]);
    expect(instances.map(({ box }) => box)).toEqual([
      [190, 10, 200, 30],
      [1, 1, 4, 4],
    ]);
  });

  it.each([
    ['BAD_BOX', { box: [0, 0, NaN, 1] }],
    ['BAD_BOX', {}],
    ['BAD_LABEL', { label: -1, box: [0, 0, 1, 1] }],
    ['SIZE_MISMATCH', { shape: { width: 3, height: 4, counts: Int32Array.of(12) } }],
    ['BAD_KEYPOINTS', { box: [0, 0, 1, 1], keypoints: [1, 1] }],
  ])('refuses with %s, naming the file and the ids', (expected, input) => {
    const place = { file: 'a.jpg', imageId: 7, annotationId: 'x' };
    expect(() => blank(4, 3, [{ id: 'x', label: 0, ...input }])).toThrow(code(expected, place));
  });
});

describe('place', () => {
  it('mirrors boxes and swaps left and right keypoints', () => {
    const keypoints = [9.75, 1, 2, 6, 1, 1, 0, 0, 0];
    const sample = blank(10, 4, [{ label: 0, box: [0, 0, 3, 2], keypoints, keypointMirror: [1, 0, 2] }]);
    const [mirrored] = place(sample, mirrorX(10), sample).instances;
    expect(mirrored.box).toEqual([7, 0, 10, 2]);
    expect(mirrored.keypoints).toEqual([4, 1, 1, 0.25, 1, 2, 0, 0, 0]);
  });

  it('refuses to mirror keypoints whose pairs are unknown', () => {
    const sample = blank(10, 4, [{ label: 0, box: [0, 0, 3, 2], keypoints: [1, 1, 2] }]);
    expect(() => place(sample, mirrorX(10), sample)).toThrow(code('UNKNOWN_KEYPOINT_PAIRS'));
  });

  it('converts COCO keypoints to pixel centres and back', () => {
    expect(fromCocoKeypoints([3, 4, 2, 5, 5, 0])).toEqual([3.5, 4.5, 2, 0, 0, 0]);
    expect(toCocoKeypoints([3.5, 4.5, 2, 0, 0, 0])).toEqual([3, 4, 2, 0, 0, 0]);
  });

  it('keeps all of the survivor together, and counts what a crop removes', () => {
    const sample = blank(8, 2, [
      { id: 'A', label: 1, shape: rectangle(0, 0, 2, 2), keypoints: [1, 1, 2, 1, 0, 2] },
      { id: 'B', label: 2, shape: rectangle(3, 0, 7, 1), keypoints: [3.5, 0.5, 2, 6.5, 0.5, 2], fields: { a: 1 } },
    ]);
    const cropped = place(sample, translation(-4, 0), { width: 4, height: 2 });
    expect(cropped.instances).toMatchObject([
      { id: 'B', label: 2, box: [0, 0, 3, 1], visibility: 0.75, keypoints: [0, 0, 0, 2.5, 0.5, 2], fields: { a: 1 } },
    ]);
    expect(grid(cropped)).toEqual(['###.', '....']);
    expect(sample.context.tally).toMatchObject({ droppedInstances: { outside: 1 }, lostKeypoints: 1 });
  });

  it('never brings back what a crop cut from a mask', () => {
    const cropped = place(blank(6, 1, [{ label: 0, shape: rectangle(0, 0, 6, 1) }]), IDENTITY, { width: 2, height: 1 });
    expect(grid(place(cropped, translation(1, 0), { width: 7, height: 1 }))).toEqual(['.##....']);
  });

  it.each([
    ['BAD_MATRIX', scaling(0), { width: 1, height: 1 }],
    ['BAD_MATRIX', translation(NaN, 0), { width: 1, height: 1 }],
    ['BAD_SIZE', IDENTITY, { width: 1.5, height: 1 }],
  ])('refuses with %s', (expected, matrix, size) => {
    expect(() => place(blank(2, 2), matrix, size)).toThrow(code(expected));
  });

  it('refuses a normalised sample', () => {
    const sample = { ...blank(2, 2), normalization: { mean: [0, 0, 0], std: [1, 1, 1], order: 'rgb' } };
    expect(() => place(sample, IDENTITY, sample)).toThrow(code('ALREADY_NORMALIZED'));
  });
});

describe('settle', () => {
  it('drops a mask that a resize erases, once, and leaves the sample able to grow back', () => {
    const sample = blank(9, 9, [
      { id: 'dot', label: 0, shape: { width: 9, height: 9, counts: Int32Array.of(0, 1, 80) } },
      { id: 'square', label: 0, shape: rectangle(2, 2, 7, 7) },
    ]);
    const settled = settle(place(sample, scaling(1 / 3), { width: 3, height: 3 }));
    expect(settled.instances.map(({ id }) => id)).toEqual(['square']);
    expect(settle(settled)).toBe(settled);
    expect(sample.context.tally.droppedInstances).toEqual({ 'empty-mask': 1 });
    expect(grid(place(settled, scaling(3), sample))).toEqual(grid(sample, 1));
  });

  it('tightens the boxes that ask for it', () => {
    const triangle = blank(10, 10, [{ label: 0, box: [0, 0, 10, 10], shape: [[0, 0, 10, 0, 0, 10]] }]);
    const cropped = place(triangle, translation(-6, 0), { width: 4, height: 10 });
    expect(settle(cropped).instances[0].box).toEqual([0, 0, 4, 10]);
    const instances = [{ ...cropped.instances[0], boxFromMask: true }];
    expect(settle({ ...cropped, instances }).instances[0].box).toEqual([0, 0, 3, 3]);
  });

  it('drops a box that is empty as float32', () => {
    expect(settle(blank(9, 9, [{ label: 0, box: [5, 0, 5 + 1e-9, 9] }])).instances).toEqual([]);
  });
});
