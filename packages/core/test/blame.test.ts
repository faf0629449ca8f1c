import { addInstances, applyTransform, createSample, fillMask, IDENTITY, MasklineError } from '@maskline/core';
import { place, scaling, settle, transform } from '@maskline/core';
import { locateError } from '@maskline/core/plugin';
import { createRuns, fillPolygons, union } from '@maskline/masks';
import { expect, it } from 'vitest';
import { blank, rectangle } from './samples.js';

const sample = () => blank(5, 4, [{ label: 0, shape: rectangle(0, 0, 2, 2) }]);
const failureOf = (apply, input = sample()) => applyTransform(transform('mine', apply), input).catch((error) => error);
const withMask = (own, changes) => ({
  ...own,
  instances: own.instances.map((instance) => ({ ...instance, mask: { ...instance.mask, ...changes } })),
});

it.each([
  ['BAD_SIZE', (own) => place(own, IDENTITY, { width: own.width / 2, height: 2 })],
  ['BAD_BOX', (own) => addInstances(own, [{ label: 0, box: [0, 0, NaN, 1] }])],
  ['BAD_LABEL', (own) => addInstances(own, [{ label: -1, box: [0, 0, 1, 1] }])],
  ['BAD_POLYGON', (own) => addInstances(own, [{ label: 0, shape: [[1, 2, 3]] }])],
  ['SIZE_MISMATCH', (own) => createSample({ picture: { ...own.source.picture, width: 4 } })],
  ['BAD_SIZE', (own) => createSample({ picture: { ...own.source.picture, width: 2.5 } })],
  ['BAD_RLE', async (own) => createRuns([99], own)],
  ['SIZE_MISMATCH', (own) => union(fillPolygons([], own), fillPolygons([], { width: 1, height: 1 }))],
  ['BAD_SIZE', (own) => fillMask(own.instances[0].mask, { width: 0.5, height: 1 })],
  ['BAD_POLYGON', (own) => settle(withMask(own, { matrix: scaling(NaN) }))],
  ['BAD_POLYGON', (own) => settle(withMask(own, { clip: [0, 0, 1] }))],
])('a wrong call that gives %s is the fault of the plugin (%#)', async (code, apply) => {
  expect(await failureOf(apply)).toMatchObject({ code, kind: 'usage', stage: 'mine' });
});

it('does not blame the data for masks that are filled past the limit', async () => {
  const huge = (own) => settle(place(own, scaling(1e4), { width: 5e4, height: 4e4 }));
  expect(await failureOf(huge)).toMatchObject({ code: 'TOO_MANY_PIXELS', kind: 'run' });
});

it('keeps the kind data for what came from the data, or is said to', async () => {
  const broken = blank(5, 4, [{ label: 0, box: [0, 0, 1, 1], shape: [[1, 2, 3]] }]);
  const vouching = (call) => (own) => {
    try {
      return call(own);
    } catch (error) {
      throw locateError(error, {});
    }
  };
  const errors = await Promise.all([
    failureOf(settle, broken),
    failureOf(() => Promise.reject(new MasklineError('BAD_DEPTH', 'the depth file is cut off'))),
    failureOf(vouching((own) => createRuns([99], own))),
    failureOf(vouching((own) => addInstances(own, [{ label: 0 }]))),
  ]);
  expect(errors.map(({ kind }) => kind)).toEqual(Array(4).fill('data'));
  expect(() => blank(5, 4, [{ label: 0 }])).toThrow(expect.objectContaining({ kind: 'data' }));
});
