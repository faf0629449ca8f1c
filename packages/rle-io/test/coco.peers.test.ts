import { readFileSync } from 'node:fs';
import { createSample, fillMask, place, type Sample, settle, stringifyJson } from '@maskline/core';
import { encodeCounts } from '@maskline/masks';
import { addCocoAnnotations, type CocoAnnotationInput, toCocoAnnotations, toCocoResults } from '@maskline/rle-io';
import { expect, it } from 'vitest';
import { runPeer } from '../../../test/support/python.js';
import { describeShared, sharedPath } from '../../../test/support/shared-data.js';

interface CocoFile {
  images: { id: number; file_name: string; width: number; height: number }[];
  annotations: (CocoAnnotationInput & { image_id: number })[];
  categories: { id: number }[];
}

describeShared('real annotations', () => {
  const truth = sharedPath('coco/annotations/instances.json');

  function load(move: (sample: Sample) => Sample) {
    const { images, annotations, categories }: CocoFile = JSON.parse(readFileSync(truth, 'utf8'));
    const samples = images.map(({ id, file_name: file, width, height }) => {
      const sample = createSample({ imageId: id, picture: { kind: 'encoded', file, width, height } });
      const own = annotations.filter((annotation) => annotation.image_id === id);
      return settle(move(addCocoAnnotations(sample, own, { categories })));
    });
    return { samples, categories };
  }
  const masksOf = (sample: Sample) => sample.instances.map(({ mask }) => fillMask(mask!, sample));

  it.each(['polygons', 'rle', 'compressed-rle'] as const)('are written as %s that pycocotools reads alike', (form) => {
    const { samples } = load((sample) => place(sample, [1.1, 0.2, -60, -0.2, 1.1, 10], { width: 500, height: 400 }));
    const written = samples.map((sample) => toCocoAnnotations(sample, { form }));
    expect(written.flat().length).toBeGreaterThan(500);
    const groups = written.map((all) => ({ width: 500, height: 400, segmentations: all.map((a) => a.segmentation) }));
    expect(runPeer('coco_masks.py', groups)).toMatchObject(
      samples.map((sample, index) => ({
        counts: masksOf(sample).map((runs) => encodeCounts(runs.counts)),
        areas: written[index].map(({ area }) => area),
      })),
    );
  });

  it('score as the truth in pycocotools when enlarged and mapped back as predictions', () => {
    const { samples, categories } = load((sample) => {
      const scale = 800 / Math.min(sample.width, sample.height);
      const size = { width: Math.round(sample.width * scale), height: Math.round(sample.height * scale) };
      return place(sample, [size.width / sample.width, 0, 0, 0, size.height / sample.height, 0], size);
    });
    const results = samples.flatMap((sample) => {
      const { source, instances, width, height } = sample;
      const geometry = {
        imageIds: [source.imageId],
        sizes: { data: [height, width] },
        sourceSizes: { data: [source.picture.height, source.picture.width] },
        toCanvas: { data: sample.matrix },
        format: { canvas: { width, height }, boxes: 'xyxy', labels: 'index' } as const,
      };
      const prediction = {
        boxes: Float32Array.from(instances.flatMap(({ box }) => box)),
        scores: instances.map(() => 1),
        labels: instances.map(({ label }) => label),
        masks: { runs: masksOf(sample) },
      };
      return toCocoResults(geometry, [prediction], { categories });
    });
    const scores = runPeer('coco_scores.py', { truth, results: stringifyJson(results) });
    expect(scores.bbox).toBeGreaterThanOrEqual(0.99);
    // A polygon filled at another size differs along its edge, so masks cannot score 1.
    expect(scores.segm).toBeGreaterThan(0.9);
  });
});
