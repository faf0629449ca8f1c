import { createSample, type Id, IDENTITY } from '@maskline/core';
import { addCocoAnnotations, type ReadAnnotationsOptions, toCocoResults } from '@maskline/rle-io';
import { describe, expect, it } from 'vitest';

const SIZE = { width: 4, height: 4 };

function roundTrip(ids: Id[], labelOrder?: ReadAnnotationsOptions['labelOrder']) {
  const options = { categories: ids.map((id) => ({ id })), labelOrder };
  const blank = createSample({ picture: { kind: 'raw', ...SIZE, data: new Uint8Array(48) } });
  const annotations = ids.map((id) => ({ category_id: id, bbox: [0, 0, 2, 2] }));
  const { instances, context } = addCocoAnnotations(blank, annotations, options);
  const labels = instances.map(({ label }) => label);
  const sizes = { data: [4, 4] };
  const format = { canvas: SIZE, boxes: 'xyxy', labels: 'index' } as const;
  const geometry = { imageIds: [1], sizes, sourceSizes: sizes, toCanvas: { data: IDENTITY }, format };
  const prediction = { boxes: instances.flatMap(({ box }) => box), scores: ids.map(() => 1), labels };
  const returned = toCocoResults(geometry, [prediction], options).map((result) => result.category_id);
  return { labels, returned, warnings: Object.keys(context.tally.warnings) };
}

describe('a list of categories', () => {
  it.each([
    [[18, 1], undefined, [0, 1], ['CATEGORY_ORDER']],
    [[18, 1], 'listed', [0, 1], []],
    [[18, 1], 'id', [1, 0], []],
    [[1, 18], undefined, [0, 1], []],
    [['b', 10, 'a', 9], 'id', [3, 1, 2, 0], []],
  ] as const)('%j with labelOrder %s means the same in reading and in results', (ids, order, labels, warnings) => {
    expect(roundTrip([...ids], order)).toEqual({ labels, returned: ids, warnings });
  });

  it('has no other order', () => {
    expect(() => roundTrip([1], 'name' as never)).toThrow(/labelOrder.* must be one of listed, id/);
  });
});
