import { type Box, createSample, fillMask, type InstanceInput } from '@maskline/core';
import { createRandom } from '@maskline/core/engine';
import { concatDatasets, randomSplit, subset, tiled } from '@maskline/datasets';
import { fillPolygons, toBitmap } from '@maskline/masks';
import { render } from '@maskline/pixels';
import { describe, expect, it } from 'vitest';
import { cocoText, openText, samplesOf } from './support.js';

function oneImage(width: number, height: number, instances: InstanceInput[] = []) {
  const data = Uint8Array.from({ length: 3 * width * height }, (_, i) => 1 + ((i * 7) % 251));
  return {
    length: 1,
    categories: [0, 1, 2, 3].map((id) => ({ id, name: `class ${id}` })),
    fingerprint: 'one image',
    findings: [],
    get: () => createSample({ picture: { kind: 'raw', width, height, data }, imageId: 7, instances }),
    summary: () => ({ imageId: 7, file: 'own', width, height, labels: instances.map(({ label }) => label) }),
  };
}

/** Square, and 0 outside the image. */
function cutOut(values: Uint8Array, width: number, channels: number, [x1, y1, x2, y2]: Box, side: number): Uint8Array {
  const cut = new Uint8Array(channels * side * side);
  for (let y = y1; y < y2; y++) {
    cut.set(values.subarray(channels * (y * width + x1), channels * (y * width + x2)), channels * (y - y1) * side);
  }
  return cut;
}

const windowsOf = (view: Parameters<typeof samplesOf>[0]) => samplesOf(view).map(({ source }) => source.window?.join());

describe('tiled', () => {
  it('moves the last tile back to the edge, and maps from the whole image', () => {
    const view = tiled(oneImage(25, 12), { size: 10, overlap: 2 });
    const [top, bottom] = [
      ['0,0,10,10', '8,0,18,10', '15,0,25,10'],
      ['0,2,10,12', '8,2,18,12', '15,2,25,12'],
    ];
    expect(windowsOf(view)).toEqual([...top, ...bottom]);
    expect(view.get(5)).toMatchObject({ width: 10, height: 10, matrix: [1, 0, -15, 0, 1, -2], source: { imageId: 7 } });
  });

  it.each([0, 1, 2, 3, 4, 5])('shows what cutting the pixels and the bitmaps shows, for the seed %d', async (seed) => {
    const random = createRandom('tiles', seed);
    const [width, height, size] = [random.integer(8, 40), random.integer(8, 40), random.integer(9, 14)];
    const corner = () => [random.between(0, width), random.between(0, height)];
    // Runs, since a polygon is filled after its move, to within the rounding of its corners.
    const triangle = () => fillPolygons([[...corner(), ...corner(), ...corner()]], { width, height });
    const shapes = [0, 1, 2, 3].map((label) => ({ label, shape: triangle() }));
    const source = oneImage(width, height, shapes);
    const whole = source.get();
    const view = tiled(source, { size, overlap: random.integer(0, 6) });
    for (const [index, tile] of samplesOf(view).entries()) {
      const window = tile.source.window!;
      expect((await render(tile)).data).toEqual(cutOut((await render(whole)).data, width, 3, window, size));
      const expected = whole.instances
        .map(({ id, mask }) => [id, cutOut(toBitmap(fillMask(mask!, whole)), width, 1, window, size)] as const)
        .filter(([, bitmap]) => bitmap.includes(1));
      expect(tile.instances.map(({ id, mask }) => [id, toBitmap(fillMask(mask!, tile))])).toEqual(expected);
      expect(tile.context.tally.droppedInstances).toEqual({});
      const reaching = whole.instances.filter(
        ({ box }) => box[0] < window[2] && box[2] > window[0] && box[1] < window[3] && box[3] > window[1],
      );
      expect(view.summary(index)).toMatchObject({ labels: reaching.map(({ label }) => label), tile: { window } });
    }
  });

  it('stays tiled through other views, which cannot split it or tile it again', () => {
    const source = oneImage(20, 10);
    const view = tiled(source, { size: 10 });
    const both = concatDatasets([subset(view, [1]), source]);
    expect(windowsOf(both)).toEqual(['10,0,20,10', undefined]);
    expect([both.hasTiles, both.summary(0).tile?.window]).toEqual([true, [10, 0, 20, 10]]);
    expect(() => randomSplit(view, [1, 1])).toThrow(/split first, then tile/);
    expect(() => tiled(both, { size: 5 })).toThrow(/tiled already/);
  });

  it('has a fingerprint that follows every option, and never changes', () => {
    const changes = [{}, { size: 5 }, { overlap: 1 }, { keepEmpty: 1 }, { pool: 2 }];
    const prints = changes.map((change) => tiled(oneImage(20, 10), { size: 10, ...change }).fingerprint);
    expect(new Set(prints).size).toBe(changes.length);
    expect(prints[0]).toBe('645f685c50a483fc7658003e88e092b3');
  });

  it('is a data option too, and refuses wrong options by the names that were given', async () => {
    const text = cocoText([{}], [{ width: 100, height: 50 }]);
    expect((await openText(text, { tiles: 50, tileOverlap: 25 })).length).toBe(3);
    await expect(openText(text, { tiles: 50, tileOverlap: 50 })).rejects.toThrow(/tileOverlap must be .* 0 to 49/);
    await expect(openText(text, { tileOverlap: 5 })).rejects.toThrow(/tileOverlap must be given with `tiles`/);
    const vast = { ...oneImage(1, 1), summary: () => ({ imageId: 0, file: '', width: 1e9, height: 1e9, labels: [] }) };
    expect(() => tiled(vast, { size: 2 })).toThrow(/more than the limit of 16777216 tiles/);
  });
});
