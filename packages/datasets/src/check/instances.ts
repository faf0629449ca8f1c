import type { Box, Instance, Sample, Shape } from '@maskline/core';
import { boxArea, clipBox } from '@maskline/core/plugin';
import { fillPolygons, polygonExtent, runsBox } from '@maskline/masks';
import { groupBy } from '../file-names.js';
import { type FindingLog, show } from '../findings.js';

/** A side may lie this far from its mask's, in pixels or as a share of the larger box, whichever is more. */
const TOLERANCE = { pixels: 2, share: 0.1 };

/** Reports what loads without complaint, but is probably not what was meant. */
export function checkInstances(sample: Sample, findings: FindingLog): void {
  const repeats = repeatsIn(sample.instances);
  for (const instance of sample.instances) {
    const fault = findFault(instance, sample);
    const place = { imageId: sample.source.imageId, annotationId: instance.id };
    if (fault) findings.warn(fault.code, fault.message, place);
    const original = repeats.get(instance);
    if (original) findings.warn('REPEATED_ANNOTATION', `the annotation is the same as ${show(original.id)}`, place);
    if (!instance.keypointMirror && instance.keypoints?.some(Boolean)) {
      findings.warn('UNKNOWN_KEYPOINT_PAIRS', 'the keypoints cannot be mirrored: their pairs are unknown', place);
    }
  }
}

/** For each instance that is an earlier one over again, that one. Only those with one label and box are compared further. */
function repeatsIn(instances: readonly Instance[]): Map<Instance, Instance> {
  const repeats = new Map<Instance, Instance>();
  const inView = instances.filter(({ box }) => boxArea(box) > 0);
  for (const alike of groupBy(inView, ({ label, crowd, box }) => [label, crowd, ...box].join()).values()) {
    if (alike.length === 1) continue;
    for (const [first, ...rest] of groupBy(alike, ({ mask, keypoints, corners }) =>
      JSON.stringify([mask?.shape, keypoints, corners]),
    ).values()) {
      for (const repeat of rest) repeats.set(repeat, first);
    }
  }
  return repeats;
}

function findFault({ box, mask, corners }: Instance, sample: Sample): { code: string; message: string } | undefined {
  const extent = mask && visibleExtent(mask.shape, sample);
  // A rotated box's mask is only its outline, so it is the box that is at fault.
  const isBoxOutside = corners && boxArea(box) === 0;
  if (mask && !extent && !isBoxOutside) return { code: 'EMPTY_MASK', message: 'the mask covers no pixel of the image' };
  if (boxArea(box) === 0) {
    return { code: 'BOX_OUTSIDE_IMAGE', message: `the box lies outside the ${sample.width}x${sample.height} image` };
  }
  if (!mask || !extent || boxesAgree(box, extent)) return undefined;
  // Cutting a polygon at the image's edge can leave less than its vertices span.
  const filled = filledExtent(mask.shape, sample);
  if (filled && boxesAgree(box, filled)) return undefined;
  return { code: 'BOX_MASK_MISMATCH', message: `the box spans ${describe(box)}, but its mask ${describe(extent)}` };
}

/** Filling is slow, so a polygon goes by its vertices unless it may be too thin to cover a pixel. */
function visibleExtent(shape: Shape, sample: Sample): Box | undefined {
  if ('counts' in shape) return runsBox(shape);
  const extent = clipBox(polygonExtent(shape), sample);
  const mayBeEmpty =
    Math.min(extent[2] - extent[0], extent[3] - extent[1]) < 4 || shape.every(({ length }) => length <= 8);
  return mayBeEmpty && !filledExtent(shape, sample) ? undefined : extent;
}

const filledExtent = (shape: Shape, sample: Sample): Box | undefined =>
  runsBox('counts' in shape ? shape : fillPolygons(shape, sample));

export function boxesAgree(a: Box, b: Box): boolean {
  return a.every((side, i) => {
    const axis = i % 2;
    const length = Math.max(a[axis + 2] - a[axis], b[axis + 2] - b[axis]);
    return Math.abs(side - b[i]) <= Math.max(TOLERANCE.pixels, TOLERANCE.share * length);
  });
}

function describe(box: Box): string {
  const [left, top, right, bottom] = box.map((side) => Math.round(side * 10) / 10);
  return `x ${left} to ${right} and y ${top} to ${bottom}`;
}
