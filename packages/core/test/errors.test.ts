import { deserializeError, locateError, MasklineError, serializeError, stringifyJson } from '@maskline/core';
import { expect, it } from 'vitest';

it('keeps an error whole across a structured clone', () => {
  const fields = {
    stage: 'decode',
    file: 'a.jpg',
    imageId: 9007199254740993n,
    annotationId: 0,
    expected: [1],
    actual: 2,
  };
  const sent = new MasklineError('BAD_THING', 'wrong', { ...fields, kind: 'usage', cause: new Error('why') });
  const received = deserializeError(structuredClone(serializeError(sent)));
  expect(received).toMatchObject({ ...fields, code: 'BAD_THING', kind: 'usage', cause: { reason: 'why' } });
  expect(received.message).toBe('decode: wrong (a.jpg, image 9007199254740993, annotation 0)');
  expect(received.stack).toBe(sent.stack);
});

it('sends an error whose values cannot be cloned', () => {
  const sent = new MasklineError('BAD_THING', 'wrong', { actual: { method() {} } });
  expect(structuredClone(serializeError(sent)).code).toBe('BAD_THING');
});

it('fills in only what an error does not know of its place', () => {
  const inner = new MasklineError('BAD_THING', 'wrong', { file: 'a.jpg' });
  expect(locateError(inner, { stage: 'outer', file: 'a.jpg', imageId: 1 }).message).toBe(
    'outer: wrong (a.jpg, image 1)',
  );
});

it('does not give a partner’s file the id of the primary image', () => {
  const inner = new MasklineError('BAD_THING', 'wrong', { file: 'partner.jpg' });
  expect(locateError(inner, { stage: 'mix', file: 'a.jpg', imageId: 1 }).message).toBe('mix: wrong (partner.jpg)');
});

it('writes ids with every digit', () => {
  expect(stringifyJson({ ids: [9007199254740993n, 'a"1', 0], none: undefined })).toBe(
    '{"ids":[9007199254740993,"a\\"1",0]}',
  );
});
