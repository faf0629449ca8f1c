// Checks each result, and compares it with the truths of its image and category.
import { type Category, type Id, MasklineError, type Size } from '@maskline/core';
import { locateError, toId } from '@maskline/core/plugin';
import { isList } from '@maskline/rle-io/engine';
import { BoxHabits } from './box-habits.js';
import { Detections } from './detections.js';
import { type Images, runsOf, unknownId } from './images.js';
import { type Settings, STAGE } from './options.js';
import { badResult, type Geometry, readId, readScore, ResultGeometry, type ResultInput } from './result.js';
import { boxIou, COCO_SIGMAS, keypointSimilarity, maskIou, measureMask } from './similarity.js';
import type { ImageTruths, Truth } from './truths.js';
import { IdMap } from './values.js';
import type { Warnings } from './warnings.js';

export class Intake {
  readonly detections: Detections;
  readonly habits = new BoxHabits();
  private readonly labels = new IdMap<number>();
  private readonly sigmas: readonly number[];
  private count = 0;
  /** pycocotools measures all results by what the first one has. */
  private measuredBy?: Geometry;

  constructor(
    categories: readonly Category[],
    private readonly images: Images,
    private readonly truths: readonly (ImageTruths | undefined)[],
    private readonly settings: Settings,
    private readonly warnings: Warnings,
  ) {
    this.detections = new Detections(truths.length);
    categories.forEach(({ id }, label) => this.labels.set(id, label));
    this.sigmas = settings.type === 'keypoints' ? sigmasFor(truths, settings.sigmas) : [];
  }

  /** A result that is refused changes nothing. */
  add(result: ResultInput): void {
    try {
      this.take(result);
    } catch (error) {
      const { code, reason, kind, expected, actual } = locateError(error, {});
      if (kind !== 'data') throw error;
      const imageId = code === 'UNKNOWN_IMAGE' ? undefined : toId(result?.image_id);
      throw new MasklineError(code, `in result number ${this.count + 1}, ${reason}`, { imageId, expected, actual });
    }
    this.count++;
  }

  private take(result: ResultInput): void {
    if (typeof result !== 'object' || result === null || isList(result)) {
      throw badResult('the entry', 'an object with image_id, category_id and score', result);
    }
    const imageId = readId(result, 'image_id');
    const categoryId = readId(result, 'category_id');
    const score = readScore(result);
    const position = this.images.place(imageId);
    const own = position === undefined ? undefined : this.truths[position];
    if (position === undefined || !own) return;
    const label = this.labelOf(categoryId, imageId);
    if (label === undefined) return;

    const image = this.images.list[position];
    const geometry = new ResultGeometry(result, image);
    const measuredBy = this.measuredBy ?? geometry.main;
    const area = geometry.areaBy(measuredBy);
    const ious = this.compare(geometry, own.get(label) ?? [], image);
    if (geometry.has('bbox')) {
      const { box } = geometry;
      this.habits.add(box, image);
      if (box[2] < 0 || box[3] < 0) this.warnings.add('NEGATIVE_BOX', imageId);
    }
    if (this.settings.type === 'segm' && !geometry.has('segmentation')) {
      this.warnings.add('RESULT_WITHOUT_MASK', imageId);
    }
    this.measuredBy = measuredBy;
    this.detections.add(this.count, position, label, score, area, ious);
  }

  private labelOf(categoryId: Id, imageId: Id): number | undefined {
    const label = this.labels.get(categoryId);
    if (label !== undefined) return label;
    if (this.settings.skipUnknown) return void this.warnings.add('UNKNOWN_SKIPPED', imageId);
    throw unknownId('UNKNOWN_CATEGORY', 'category', categoryId, this.labels);
  }

  private compare(geometry: ResultGeometry, truths: readonly Truth[], size: Size): number[] {
    const { sigmas, settings } = this;
    if (settings.type === 'bbox') {
      const { box } = geometry;
      return truths.map(({ bbox, crowd }) => boxIou(box, bbox, crowd));
    }
    if (settings.type === 'keypoints') {
      const keypoints = geometry.keypoints(sigmas.length);
      return truths.map((truth) => keypointSimilarity(keypoints, truth, sigmas));
    }
    const { mask } = geometry;
    return truths.map((truth) =>
      maskIou(mask, (truth.mask ??= measureMask(runsOf(truth.shape ?? [], size))), truth.crowd),
    );
  }
}

function sigmasFor(truths: readonly (ImageTruths | undefined)[], given?: readonly number[]): readonly number[] {
  const all = truths.flatMap((own) => [...(own?.values() ?? [])].flat());
  const count = all.reduce((most, { keypoints = [] }) => Math.max(most, keypoints.length / 3), 0);
  const sigmas = given ?? COCO_SIGMAS;
  if (count === sigmas.length) return sigmas;
  if (count === 0) {
    const reason = 'the dataset has no labelled keypoint to compare with; open the file that has the keypoints';
    throw new MasklineError('NO_KEYPOINTS', reason, { stage: STAGE, kind: 'usage' });
  }
  const fault = given ? `there are ${given.length} sigmas` : "the default sigmas are for COCO's 17";
  const reason = `the dataset has ${count} keypoints, but ${fault}; give \`sigmas\` one number for each, such as 0.05`;
  throw new MasklineError('BAD_OPTION', reason, {
    stage: STAGE,
    kind: 'usage',
    expected: count,
    actual: sigmas.length,
  });
}
