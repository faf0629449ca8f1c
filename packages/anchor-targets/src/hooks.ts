import { MasklineError } from '@maskline/core';
import type { Allocate, BatchFormat, BatchHook, Instance, Sample, Tensor } from '@maskline/core';
import { locateError, placeOf } from '@maskline/core/plugin';
import type { AnchorMaker, Anchors } from './anchors.js';
import { writeDeltas } from './box-coding.js';
import { writeMatches } from './matching.js';
import { retinaNetMaker, type RetinaNetOptions } from './retinanet.js';
import { ssdMaker, type SsdOptions } from './ssd.js';

/** Multi-scale training has hundreds of canvases, and each one's anchors take megabytes. */
const CACHED_CANVASES = 8;

/** Images times anchors. Their targets take 1.5 GiB. */
const MAX_TARGETS = 2 ** 26;

/**
 * A collator's hook that adds `anchors` [A,4], `anchorMatches` [B,A], `classTargets` [B,A] and `boxTargets` [B,A,4]
 * for RetinaNet. Matches and classes are `BACKGROUND` or `IGNORED` where an anchor has no instance.
 */
export function retinaNetTargets(options: RetinaNetOptions): BatchHook {
  return targetsHook('retinaNetTargets', retinaNetMaker('retinaNetTargets', options));
}

/** The same tensors as `retinaNetTargets`, for SSD's default boxes. */
export function ssdTargets(options: SsdOptions = {}): BatchHook {
  return targetsHook('ssdTargets', ssdMaker('ssdTargets', options));
}

function targetsHook(stage: string, make: AnchorMaker): BatchHook {
  const anchorsFor = rememberRecent(make);
  return (samples, format, allocate) => {
    try {
      return targetTensors(anchorsFor(format.canvas), samples, format, allocate);
    } catch (error) {
      throw locateError(error, { stage });
    }
  };
}

function rememberRecent(make: AnchorMaker): AnchorMaker {
  const recent = new Map<string, Anchors>();
  return (canvas) => {
    const key = `${canvas.width}x${canvas.height}`;
    const anchors = recent.get(key) ?? make(canvas);
    // A map keeps the order of insertion, so the first key is the one used longest ago.
    recent.delete(key);
    recent.set(key, anchors);
    if (recent.size > CACHED_CANVASES) recent.delete([...recent.keys()][0]);
    return anchors;
  };
}

function targetTensors(
  anchors: Anchors,
  samples: readonly Sample[],
  format: BatchFormat,
  allocate: Allocate,
): Record<string, Tensor> {
  const { count } = anchors;
  const total = samples.length * count;
  if (total > MAX_TARGETS) {
    const reason = `${samples.length} images of ${count} anchors are past the limit of ${MAX_TARGETS}; use a smaller batch`;
    throw new MasklineError('TOO_MANY_ANCHORS', reason, { expected: MAX_TARGETS, actual: total, kind: 'usage' });
  }
  const words = (name: string, length: number, zeroed = false): [ArrayBufferLike, number, number] => {
    const { buffer, byteOffset } = allocate(name, 4 * length, zeroed);
    return [buffer, byteOffset, length];
  };
  const boxes = new Float32Array(...words('anchors', 4 * count));
  const matches = new Int32Array(...words('anchorMatches', total));
  const classes = new Int32Array(...words('classTargets', total));
  const deltas = new Float32Array(...words('boxTargets', 4 * total, true));
  boxes.set(anchors.boxes);

  samples.forEach((sample, image) => {
    const [from, to] = [image * count, (image + 1) * count];
    const own = matches.subarray(from, to);
    const labels = sample.instances.map((instance) => classOf(instance, format.labels, sample));
    writeMatches(anchors, sample.instances, own);
    writeDeltas(anchors, sample.instances, own, deltas.subarray(4 * from, 4 * to));
    writeClasses(labels, own, classes.subarray(from, to));
  });
  return {
    anchors: { type: 'float32', data: boxes, dims: [count, 4] },
    anchorMatches: { type: 'int32', data: matches, dims: [samples.length, count] },
    classTargets: { type: 'int32', data: classes, dims: [samples.length, count] },
    boxTargets: { type: 'float32', data: deltas, dims: [samples.length, count, 4] },
  };
}

function writeClasses(labels: readonly number[], matches: Int32Array, classes: Int32Array): void {
  for (let anchor = 0; anchor < matches.length; anchor++) {
    const match = matches[anchor];
    classes[anchor] = match < 0 ? match : labels[match];
  }
}

function classOf({ label, categoryId, id }: Instance, labels: BatchFormat['labels'], sample: Sample): number {
  if (labels !== 'id') return labels === 'from-one' ? label + 1 : label;
  // A negative id would read as background, or as ignored.
  if (typeof categoryId === 'number' && categoryId >= 0 && (categoryId | 0) === categoryId) return categoryId;
  const reason = `category id ${categoryId} is not an int32 from 0, so it cannot be a class; use \`labels: 'index'\` or \`labels: 'from-one'\``;
  throw new MasklineError('BAD_LABEL', reason, { ...placeOf(sample), annotationId: id, kind: 'usage' });
}
