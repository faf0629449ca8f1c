// Classifies a photo by 16 crops: one decode, one model call, and the mean of the scores.
//   node examples/onnx-crops.js model.onnx photo.jpg
// The model takes float32 [N, 3, 224, 224], normalised as for ImageNet, and gives [N, classes].
// For native speed, install onnxruntime-node and import that instead.
import { readFile } from 'node:fs/promises';
import { collate } from '@maskline/collate';
import { seeded } from '@maskline/core';
import { multiCrop } from '@maskline/crop-jitter';
import { IMAGENET, normalize } from '@maskline/normalize';
import { sampleFromBytes } from '@maskline/pixels';
import { resizeShortestEdge } from '@maskline/resize-chunked';
import { InferenceSession, Tensor } from 'onnxruntime-web';
import { firstValueFrom, of } from 'rxjs';

const CROPS = 16;

const [modelFile, photoFile, shortSide = '256'] = process.argv.slice(2);
if (!photoFile) {
  console.error('usage: node examples/onnx-crops.js MODEL PHOTO [SHORT_SIDE]');
  process.exit(2);
}

const { images } = await firstValueFrom(
  of(await sampleFromBytes(await readFile(photoFile), { file: photoFile })).pipe(
    seeded(1),
    resizeShortestEdge({ size: Number(shortSide) }),
    multiCrop({ count: CROPS, size: 224 }),
    normalize(IMAGENET),
    collate({ batchSize: CROPS }),
  ),
);

const session = await InferenceSession.create(await readFile(modelFile));
// The tensor wraps the batch's memory, with no conversion.
const outputs = await session.run({ [session.inputNames[0]]: new Tensor(images.type, images.data, images.dims) });
const { data, dims } = outputs[session.outputNames[0]];
await session.release();

const classes = dims[1];
const scores = Array.from({ length: classes }, (_, label) => ({ label, score: 0 }));
for (let i = 0; i < data.length; i++) scores[i % classes].score += Number(data[i]) / CROPS;
console.log(JSON.stringify(scores.sort((a, b) => b.score - a.score).slice(0, 5)));
