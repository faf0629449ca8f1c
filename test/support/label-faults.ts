import { type Instance, invert, type Matrix, movePoint, type Sample } from '@maskline/core';
import { forEachCenter, KEYPOINT_MIRROR, type PaintedObject, type Scene } from './painted-scenes.js';
import { type SceneView, viewScenes } from './scene-views.js';

export interface Verdict {
  /** Each starts with its kind: mask, box, keypoint, mapping or label. */
  readonly faults: Set<string>;
  /** How much was compared, so that a test can tell that it was not idle. */
  readonly checked: { masks: number; keypoints: number; mirroredKeypoints: number; mappings: number };
}

/** Compares the labels in a sample's batch with what its pixels say. */
export async function judge(sample: Sample, scenes: readonly Scene[], verdict: Verdict, siblings: readonly Sample[]) {
  // Only a filter may drop an object that still shows. While another view keeps the object, the reason is noted there.
  const isNoted = (views: Instance['views']): boolean => Boolean(views && (views.reason ?? isNoted(views.outer)));
  const filtered =
    Object.keys(sample.context.tally.droppedInstances).some((reason) => reason !== 'outside') ||
    siblings.some(({ instances }) => instances.some(({ views }) => isNoted(views)));
  for (const view of await viewScenes(sample, scenes)) {
    if (view.scene.number === 0) checkMapping(view, verdict);
    for (const object of view.scene.objects) {
      const index = view.batch.annotationIds.indexOf(object.id);
      if (index >= 0) checkInstance(view, object, index, verdict);
      else if (!filtered && view.pixels.some((_, pixel) => locate(view, object, pixel) === 'inside')) {
        verdict.faults.add(`label: ${object.id} shows, but has no instance`);
      }
    }
  }
}

/** In source pixels: half a level of the ramp for each rounding, the filter's ripple, and more at an edge. */
const blur = ({ span, roundings, nearEdge }: SceneView, pixel: number) =>
  0.125 * roundings + 0.125 * span + (nearEdge(pixel) ? 0.7 * Math.max(span, 1) : 0);

const PROBES = [-1, -0.5, 0, 0.5, 1];

/** Where a pixel's colour puts it. The polygon fill may be a third of an output pixel from the true outline. */
function locate(view: SceneView, { holds, box = [0, 0, 0, 0] }: PaintedObject, pixel: number) {
  const { x, y, scene } = view.pixels[pixel];
  if (scene !== view.scene.number) return 'outside';
  const margin = blur(view, pixel) + view.span / 3;
  if (x < box[0] - margin || y < box[1] - margin || x > box[2] + margin || y > box[3] + margin) return 'outside';
  const inside = holds(x, y);
  for (const dy of PROBES) {
    for (const dx of PROBES) if (holds(x + dx * margin, y + dy * margin) !== inside) return 'border';
  }
  return inside ? 'inside' : 'outside';
}

function checkInstance(view: SceneView, object: PaintedObject, index: number, verdict: Verdict): void {
  const { batch, pixels } = view;
  const { width, height } = batch.format.canvas;
  const fault = (kind: string, what: string) => verdict.faults.add(`${kind}: ${object.id} ${what}`);
  if (batch.labels.data[index] !== object.label) fault('label', 'has another label');
  if (batch.crowd.data[index] !== Number(object.crowd ?? false)) fault('label', 'has another crowd flag');

  const mask = batch.masks!.data.subarray(index * width * height);
  const [x1, y1, x2, y2] = batch.boxes.data.subarray(4 * index);
  // A bare box that was trimmed on a coarser grid is as coarse as that grid.
  const slack = object.shape ? 0.25 : 0.5 + 1 / view.span;
  forEachCenter(width, height, (x, y, pixel) => {
    const where = locate(view, object, pixel);
    const inBox = x > x1 - slack && x < x2 + slack && y > y1 - slack && y < y2 + slack;
    if (!inBox && (mask[pixel] || where === 'inside')) fault('box', 'leaves out some of its object');
    if (!object.shape) return;
    if (mask[pixel] && where === 'outside') fault('mask', 'covers pixels that are not its own');
    if (!mask[pixel] && where === 'inside') fault('mask', 'misses its own pixels');
    if (where === 'inside' && pixels[pixel].paint < 0.25 && view.span < 2) fault('mask', 'lies on no paint');
  });
  if (object.shape) verdict.checked.masks++;
  checkKeypoints(view, object, index, verdict);
}

function checkKeypoints(view: SceneView, object: PaintedObject, index: number, { faults, checked }: Verdict): void {
  const { width } = view.batch.format.canvas;
  for (const [point, partner] of KEYPOINT_MIRROR.entries()) {
    const [x, y, flag] = view.batch.keypoints!.data.subarray(9 * index + 3 * point);
    const [column, row] = [Math.floor(x - 0.5), Math.floor(y - 0.5)];
    const pixel = row * width + column;
    const around = [pixel, pixel + 1, pixel + width, pixel + width + 1];
    if (flag !== 2 || column < 0 || row < 0 || column + 1 >= width || around[3] >= view.pixels.length) continue;
    // On a seam the ramps cannot be read, but the point's own image must be close by.
    if (around.some(view.nearEdge)) {
      const isOwn = (at: number) => view.pixels[at]?.scene === view.scene.number;
      const reach = Math.ceil(2 / view.span);
      const steps = Array.from({ length: 2 * reach + 2 }, (_, step) => step - reach);
      if (!steps.some((dy) => steps.some((dx) => isOwn(pixel + dy * width + dx))) && view.span < 2) {
        faults.add(`keypoint: ${point} of ${object.id} is flagged visible on another image`);
      }
      continue;
    }
    const [u, v] = [x - 0.5 - column, y - 0.5 - row];
    const weights = [(1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v];
    const mark = object.keypoints.slice(3 * (view.mirrored ? partner : point));
    for (const [axis, name] of (['x', 'y'] as const).entries()) {
      const seen = around.reduce((sum, at, corner) => sum + weights[corner] * view.pixels[at][name], 0);
      if (Math.abs(seen - mark[axis]) > blur(view, pixel)) faults.add(`keypoint: ${point} of ${object.id} is off`);
    }
    checked[view.mirrored ? 'mirroredKeypoints' : 'keypoints']++;
  }
}

function checkMapping(view: SceneView, { faults, checked }: Verdict): void {
  const { width, height } = view.batch.format.canvas;
  const toSource = invert([...view.batch.toCanvas.data] as unknown as Matrix);
  forEachCenter(width, height, (x, y, pixel) => {
    const seen = view.pixels[pixel];
    if (seen.scene !== 0) return;
    const [sourceX, sourceY] = movePoint(toSource, x, y);
    const error = Math.max(Math.abs(sourceX - seen.x), Math.abs(sourceY - seen.y));
    if (error > blur(view, pixel)) faults.add('mapping: toCanvas does not lead back to the source');
    checked.mappings++;
  });
}
