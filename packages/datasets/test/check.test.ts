import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkDataset } from '@maskline/datasets';
import { describe, expect, it } from 'vitest';
import { ADVICE } from '../dist/advice.js';
import { cocoText, codesOf, errorOf, folderOf, image, PNG, SQUARE, turnedJpeg } from './support.js';

describe('checkDataset', () => {
  it('counts classes and instances, and finds nothing in a clean dataset', async () => {
    const annotations = [{ segmentation: [SQUARE] }, {}, { category_id: 2 }, { image_id: 2 }];
    const text = cocoText(
      annotations,
      ['a', 'b', 'c', 'd'].map((stem) => ({ file_name: `${stem}.png` })),
      [
        { id: 1, name: 'cat' },
        { id: 2, name: 'dog' },
      ],
    );
    expect(
      await checkDataset(folderOf({ 'instances.json': text, 'a.png': PNG, 'b.png': PNG, 'c.png': PNG, 'd.png': PNG })),
    ).toEqual({
      format: 'coco',
      images: 4,
      annotations: 4,
      findings: [],
      classes: [
        { id: 1, name: 'cat', instances: 3, images: 2 },
        { id: 2, name: 'dog', instances: 1, images: 1 },
      ],
      instancesPerImage: { min: 0, median: 0.5, mean: 1, max: 3 },
      emptyImages: 2,
    });
  });

  it('lists every fault, although the images are missing', async () => {
    const annotations = [
      { bbox: [50, 50, 80, 80], segmentation: [[50, 50, 80, 50, 80, 80, 50, 80]] },
      { bbox: [200, 1, 3, 3] },
      { segmentation: [[1, 1, 5, 1, 9, 1]] },
      { keypoints: [1, 1, 2] },
      { image_id: 99 },
      ...Array(7).fill({ image_id: 2, segmentation: [[1, 2, 3]] }),
    ];
    const text = cocoText(annotations, [
      { width: 150, height: 150 },
      { file_name: 'b.png' },
      { id: 2, file_name: 'c.png' },
    ]);
    const report = await checkDataset(folderOf({ 'instances.json': text }));
    expect(codesOf(report)).toEqual([
      'error BAD_POLYGON 7',
      'error MISSING_IMAGE 3',
      'error REPEATED_IMAGE_ID 2',
      'error UNKNOWN_IMAGE 1',
      'warning IMAGES_NOT_FOUND 1',
      'warning BOX_MASK_MISMATCH 1',
      'warning BOX_OUTSIDE_IMAGE 1',
      'warning EMPTY_MASK 1',
      'warning UNKNOWN_KEYPOINT_PAIRS 1',
    ]);
    expect(report.annotations).toBe(12);
    expect(report.findings[0].examples.map((example) => example.split(',')[0])).toEqual(
      [6, 7, 8, 9, 10].map((id) => `annotation ${id}`),
    );
    for (const { code, advice } of report.findings) expect(advice).toBe(ADVICE[code] ?? 'advice of its own');
  });

  it.each([
    [6, 20, 40, []],
    [6, 40, 20, ['warning EXIF_NOT_APPLIED 1']],
    [3, 40, 20, ['warning EXIF_AMBIGUOUS 1']],
    [1, 41, 20, ['error IMAGE_SIZE_MISMATCH 1']],
  ])('compares a 40x20 header of orientation %d with %dx%d', async (orientation, width, height, codes) => {
    const files = { 'a.json': cocoText([{}], [{ width, height }]), 'a.png': await turnedJpeg(40, 20, orientation) };
    expect(codesOf(await checkDataset(folderOf(files)))).toEqual(codes);
  });

  it('finds a file that is cut off, when asked to decode', async () => {
    const jpeg = await image(99, 99, 'jpeg');
    const files = {
      'a.json': cocoText([{}], [{ width: 99, height: 99 }]),
      'a.png': jpeg.subarray(0, jpeg.length >> 1),
    };
    expect(codesOf(await checkDataset(folderOf(files), { decode: true }))).toEqual(['error BROKEN_IMAGE 1']);
  });

  it('reports a file that cannot be read, but throws for a wrong option', async () => {
    const folder = folderOf({ 'a.json': '{"images": [' });
    expect(codesOf(await checkDataset(folder))).toEqual(['error BAD_JSON 1']);
    expect(codesOf(await checkDataset(join(folder, 'gone.json')))).toEqual(['error UNREADABLE_FILE 1']);
    expect(await errorOf(() => checkDataset(folder, { exif: 'x' as never }))).toMatchObject({ kind: 'usage' });
  });

  it('has every code in the manual', () => {
    const manual = readFileSync(new URL('../../../docs/findings.md', import.meta.url), 'utf8');
    expect(Object.keys(ADVICE).filter((code) => !manual.includes(`\`${code}\``))).toEqual([]);
  });
});
