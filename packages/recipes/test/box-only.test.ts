import { type Collator, createSample } from '@maskline/core';
import { loadRecipe } from '@maskline/recipes';
import { describe, expect, it } from 'vitest';

const BOX = { label: 0, box: [0, 0, 2, 2] } as const;
const identity = await loadRecipe('identity');

async function warningsOf(collate: Collator, instances: object[] = [BOX]) {
  const picture = { kind: 'raw', width: 4, height: 4, data: new Uint8Array(48) } as const;
  const sample = createSample({ picture, instances: instances as never });
  await collate.assemble([await collate.prepare(sample)], (_, bytes) => new Uint8Array(bytes));
  return Object.keys(sample.context.tally.warnings);
}

describe('identity on bare boxes', () => {
  const { collate } = identity();

  it('does not warn of masks that nobody asked for', async () => {
    for (const form of [collate, collate.with({ boxes: 'xywh' }), collate.compact!()]) {
      expect(await warningsOf(form)).toEqual([]);
    }
  });

  it('warns where masks are asked for, or only some are missing', async () => {
    const asked = [
      collate.with({ masks: 'dense' }),
      collate.with({ masks: 'rle' }),
      identity({ masks: 'bits' }).collate,
    ];
    for (const form of asked) expect(await warningsOf(form)).toEqual(['MASK_FROM_BOX']);
    expect(await warningsOf(collate, [BOX, { label: 0, shape: [[0, 0, 3, 0, 3, 3]] }])).toEqual(['MASK_FROM_BOX']);
  });

  it("keeps a user's wrapper running", async () => {
    let calls = 0;
    const wrapper: Collator = { ...collate, assemble: (...args) => (calls++, collate.assemble(...args)) };
    expect(await warningsOf(wrapper.with({ masks: 'dense' }))).toEqual(['MASK_FROM_BOX']);
    expect(await warningsOf(wrapper.compact!())).toEqual([]);
    expect(calls).toBe(2);
  });
});
