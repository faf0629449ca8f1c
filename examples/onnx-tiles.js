// Segments a dataset's first image tile by tile, merges what was found, and scores it.
//   node examples/onnx-tiles.js model.onnx instances.json images
// The model is laid out as YOLO11-seg is: it takes float32 [1, 3, 640, 640] from 0 to 1, and has the dataset's classes.
import { readFile } from 'node:fs/promises';
import { toBatches } from '@maskline/collate';
import { tiles } from '@maskline/crop-jitter';
import { openDataset, subset } from '@maskline/datasets';
import { evaluate } from '@maskline/evaluate';
import { normalize, ZERO_TO_ONE } from '@maskline/normalize';
import { sampleFromBytes } from '@maskline/pixels';
import { masksFromPrototypes, mergeTiles, nms, pickDetections, toTileResults } from '@maskline/predictions';
import { InferenceSession, Tensor } from 'onnxruntime-web';
import { of } from 'rxjs';

const [modelFile, annotations, images] = process.argv.slice(2);
const truth = subset(await openDataset(annotations, { images }), [0]);
const { file, imageId } = (await truth.get(0)).source;
const image = await sampleFromBytes(await readFile(file), { imageId });
const session = await InferenceSession.create(await readFile(modelFile));

const samples = of(image).pipe(tiles({ size: 640, overlap: 128 }), normalize(ZERO_TO_ONE));
const fragments = [];
for await (const batch of toBatches(samples, { batchSize: 1 })) {
  const { output0, output1 } = await session.run({ images: new Tensor(batch.images.data, batch.images.dims) });
  const found = readYolo(output0, truth.categories.length);
  const kept = pickDetections(found, nms(found, { iou: 0.7, minScore: 0.25 }));
  const masks = masksFromPrototypes(/** @type {any} */ (output1), kept, { size: 640 });
  fragments.push(...toTileResults(batch, [{ ...kept, masks }], { categories: truth.categories }));
}
console.log((await evaluate(truth, mergeTiles(fragments), { type: 'segm' })).table);

/** @type {(output: any, classes: number) => any} Each column has a centre, a size, class scores and coefficients. */
function readYolo({ data, dims: [, rows, columns] }, classes) {
  const [boxes, scores, labels, coefficients] = /** @type {number[][]} */ ([[], [], [], []]);
  for (let column = 0; column < columns; column++) {
    const [x, y, width, height, ...rest] = Array.from({ length: rows }, (_, row) => data[row * columns + column]);
    boxes.push(x - width / 2, y - height / 2, x + width / 2, y + height / 2);
    scores.push(Math.max(...rest.slice(0, classes)));
    labels.push(rest.indexOf(scores[column]));
    coefficients.push(...rest.slice(classes));
  }
  return { boxes, scores, labels, coefficients };
}
