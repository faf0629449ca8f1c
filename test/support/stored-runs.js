// Plain JavaScript, so that it also runs against the build of a release, which is what writes the stored runs.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { tensorsOf } from '@maskline/core';
import { openDataset } from '@maskline/datasets';
import { createLoader } from '@maskline/loader';
import { recipeUrl } from 'maskline';

const PROBES = 96;
const BANDS = 24;

/** The loader of a stored run. Its pipeline is a `recipe` or a `module`, given by URL unless it is `inline`. */
export async function openRun(folder, { dataset, data = {}, recipe, module, inline, loader }, overrides = {}) {
  const source = recipe ? recipeUrl(recipe).href : join(folder, 'pipelines', module);
  const images = data.images && { images: join(folder, data.images) };
  return createLoader({
    dataset: await openDataset(join(folder, dataset), { ...data, ...images }),
    pipeline: inline ? (await import(source)).default : source,
    workers: 0,
    ...loader,
    ...overrides,
  });
}

/** The next batches: `exact` must stay as it is, and each byte of `pixels` within one level. */
export async function describeNext(loader, count) {
  const batches = [];
  while (batches.length < count) {
    const batch = await loader.read();
    if (!batch) break;
    batches.push({ exact: exactParts(batch), pixels: sketchPixels(batch) });
  }
  return JSON.parse(JSON.stringify(batches));
}

function exactParts(batch) {
  const { epoch, step, imageIds, annotationIds } = batch;
  const { images, labels, boxes, toCanvas, sizes, sourceSizes, slots, offsets, crowd, ...rest } = tensorsOf(batch);
  const layout = [sizes, sourceSizes, slots, offsets, crowd].map(({ data }) => [...data]);
  const matrices = Array.from(toCanvas.data, (value) => Math.round(value * 1e6));
  return {
    ...{ epoch, step, imageIds, annotationIds },
    images: `${images.type} ${images.dims}`,
    labels: [...labels.data],
    // Nine digits tell every float32 apart.
    boxes: Array.from(boxes.data, (value) => Number(value.toPrecision(9))),
    layout: digest(JSON.stringify([layout, matrices])),
    ...Object.fromEntries(Object.entries(rest).map(([name, { dims, data }]) => [name, `${dims} ${digest(data)}`])),
  };
}

const digest = (data) => createHash('sha256').update(data).digest('hex').slice(0, 12);

/** Levels at scattered places, then the mean level of each band of the tensor, in base 64. */
function sketchPixels({ images: { data }, format: { canvas, layout, normalization, normalized } }) {
  const channelStep = layout === 'chw' ? canvas.width * canvas.height : 1;
  const level = (i) => {
    const channel = Math.floor(i / channelStep) % 3;
    return normalized ? data[i] * normalization.std[channel] + normalization.mean[channel] : data[i];
  };
  const probes = Array.from({ length: PROBES }, (_, n) => level(Math.floor(((n * 0.6180339887) % 1) * data.length)));
  const bands = Array.from({ length: BANDS }, (_, n) => {
    const [from, to] = [n, n + 1].map((edge) => Math.floor((edge * data.length) / BANDS));
    let sum = 0;
    for (let i = from; i < to; i++) sum += level(i);
    return sum / (to - from);
  });
  return Buffer.from([...probes, ...bands].map(Math.round)).toString('base64');
}
