import { BACKGROUND, decodeBoxes, encodeBoxes, IGNORED, matchAnchors } from '@maskline/anchor-targets';
import { retinaNetAnchors, retinaNetTargets, ssdAnchors, ssdTargets } from '@maskline/anchor-targets';
import { collator, type CollatorOptions } from '@maskline/collate';
import { type Allocate, createSample, type InstanceInput, type Sample, type Size } from '@maskline/core';
import { describe, expect, it } from 'vitest';

const sampleOf = (instances: InstanceInput[], width = 96, height = 64) =>
  createSample({ picture: { kind: 'raw', width, height, data: new Uint8Array(3 * width * height) }, instances });

/** As a reused buffer may be: at an offset, and full of the last batch. */
const dirty: Allocate = (_, bytes, zeroed) => new Uint8Array(bytes + 8).fill(zeroed ? 0 : 0xff).subarray(8);

const extraOf = async (samples: Sample[], options: CollatorOptions) =>
  (await collator(options).assemble(samples, dirty)).extra;

const cat: InstanceInput = { label: 2, categoryId: 17, box: [8, 8, 42, 40] };
const crowd: InstanceInput = { label: 0, categoryId: 1, box: [50, 0, 96, 64], crowd: true };

describe.each([
  ['torchvision', retinaNetTargets, retinaNetAnchors, { convention: 'torchvision' }],
  ['keras-cv', retinaNetTargets, retinaNetAnchors, { convention: 'keras-cv' }],
  ['ssd', ssdTargets, ssdAnchors, {}],
])('%s', (_, makeHook, makeAnchors, options) => {
  const hooks = [makeHook(options as never)];
  const anchorsOf = (canvas: Size) => makeAnchors(canvas, options as never);

  it("gives each image the plain functions' targets on the batch's canvas", async () => {
    const samples = [sampleOf([]), sampleOf([crowd, cat]), sampleOf([cat], 50, 90)];
    const extra = await extraOf(samples, { hooks, stride: 32, boxes: 'relative-cxcywh' });
    const anchors = anchorsOf({ width: 96, height: 96 });
    const { count } = anchors;
    expect(extra.anchors).toEqual({ type: 'float32', data: anchors.boxes, dims: [count, 4] });
    expect([extra.classTargets.dims, extra.boxTargets.dims]).toEqual([
      [3, count],
      [3, count, 4],
    ]);
    samples.forEach(({ instances }, image) => {
      const matches = matchAnchors(anchors, instances);
      const rows = (name: string, each = count) => extra[name].data.slice(image * each, (image + 1) * each);
      expect(rows('anchorMatches')).toEqual(matches);
      expect(rows('boxTargets', 4 * count)).toEqual(encodeBoxes(anchors, instances, matches));
    });
    const matched = extra.anchorMatches.data.lastIndexOf(0 as never);
    const decoded = decodeBoxes(anchors, extra.boxTargets.data as Float32Array);
    cat.box!.forEach((edge, i) => expect(decoded[4 * matched + i]).toBeCloseTo(edge, 3));
  });

  it.each([
    ['index', 2],
    ['from-one', 3],
    ['id', 17],
  ] as const)('writes classes as %s', async (labels, expected) => {
    const { classTargets } = await extraOf([sampleOf([crowd, cat])], { hooks, labels });
    expect(new Set(classTargets.data as Int32Array)).toEqual(new Set([BACKGROUND, IGNORED, expected]));
  });

  it('gives a batch with no boxes all background and zeros', async () => {
    const { classTargets, boxTargets } = await extraOf([sampleOf([]), sampleOf([])], { hooks });
    expect(new Set(classTargets.data as Int32Array)).toEqual(new Set([BACKGROUND]));
    expect(new Set(boxTargets.data as Float32Array)).toEqual(new Set([0]));
  });

  it('ignores every anchor inside a crowd', async () => {
    const { anchors, classTargets } = await extraOf([sampleOf([crowd])], { hooks });
    const isInside = (at: number) =>
      anchors.data[at] >= 50 && anchors.data[at + 1] >= 0 && anchors.data[at + 2] <= 96 && anchors.data[at + 3] <= 64;
    const inside = (classTargets.data as Int32Array).filter((_, anchor) => isInside(4 * anchor));
    expect(new Set(inside)).toEqual(new Set([IGNORED]));
  });

  it('keeps canvases apart, however many there are and whatever is done to a batch', async () => {
    const widths = Array.from({ length: 12 }, (_, i) => 20 + i);
    for (const width of [...widths, ...widths.toReversed()]) {
      const { anchors } = await extraOf([sampleOf([], width, 20)], { hooks });
      expect(anchors.data).toEqual(anchorsOf({ width, height: 20 }).boxes);
      anchors.data.fill(0 as never);
    }
  });
});

it('refuses a category id that would read as background', async () => {
  const batch = extraOf([sampleOf([{ ...cat, id: 5, categoryId: -1 }])], { hooks: [ssdTargets()], labels: 'id' });
  await expect(batch).rejects.toMatchObject({ code: 'BAD_LABEL', stage: 'ssdTargets', annotationId: 5 });
});

it('refuses too many targets before it allocates them', () => {
  const format = { canvas: { width: 640, height: 640 }, labels: 'index' } as never;
  const hook = retinaNetTargets({ convention: 'keras-cv' });
  expect(() => hook(Array(1000).fill(sampleOf([])), format, () => expect.unreachable())).toThrow('use a smaller batch');
});

it('checks options when the hook is made', () => {
  expect(() => retinaNetTargets({} as never)).toThrow('retinaNetTargets: convention must be');
  expect(() => ssdTargets({ steps: [8] } as never)).toThrow('ssdTargets: unknown option steps');
});
