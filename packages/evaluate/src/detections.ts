import { LOWEST_THRESHOLD } from './protocol.js';

/**
 * What is kept of the results, as columns in the order that they came. A detection is compared with its truths on
 * arrival, so no box or mask is kept: only its candidates, the truths that are alike enough to match.
 */
export class Detections {
  /** Its place among all results, those that were left out included. */
  readonly indices: number[] = [];
  readonly images: number[] = [];
  readonly labels: number[] = [];
  readonly scores: number[] = [];
  readonly areas: number[] = [];
  /** Detection `d` owns the candidates from `starts[d]` up to `starts[d + 1]`. */
  readonly starts: number[] = [0];
  /** By candidate: its place among the truths of the same image and label, and its IoU. */
  readonly truths: number[] = [];
  readonly ious: number[] = [];

  private grouped?: { order: Int32Array; starts: Int32Array };

  constructor(private readonly imageCount: number) {}

  get length(): number {
    return this.scores.length;
  }

  /** `ious` has one number for each truth of the image and label. */
  add(index: number, image: number, label: number, score: number, area: number, ious: readonly number[]): void {
    for (let truth = 0; truth < ious.length; truth++) {
      if (!(ious[truth] >= LOWEST_THRESHOLD)) continue;
      this.truths.push(truth);
      this.ious.push(ious[truth]);
    }
    this.starts.push(this.ious.length);
    this.indices.push(index);
    this.images.push(image);
    this.labels.push(label);
    this.scores.push(score);
    this.areas.push(area);
    this.grouped = undefined;
  }

  /** An image's detections by label. Each list is by falling score, with ties in the order that they came. */
  ofImage(image: number): Map<number, number[]> {
    const { order, starts } = (this.grouped ??= this.groupByImage());
    const byLabel = new Map<number, number[]>();
    for (let at = starts[image]; at < starts[image + 1]; at++) {
      const detection = order[at];
      const label = this.labels[detection];
      if (!byLabel.get(label)?.push(detection)) byLabel.set(label, [detection]);
    }
    for (const list of byLabel.values()) if (list.length > 1) this.sortByScore(list);
    return byLabel;
  }

  /** In place, and stable. */
  sortByScore(detections: number[]): void {
    const { scores } = this;
    detections.sort((a, b) => (scores[a] > scores[b] ? -1 : scores[a] < scores[b] ? 1 : 0));
  }

  private groupByImage(): { order: Int32Array; starts: Int32Array } {
    const { images } = this;
    const starts = new Int32Array(this.imageCount + 1);
    for (let detection = 0; detection < images.length; detection++) starts[images[detection] + 1]++;
    for (let image = 1; image < starts.length; image++) starts[image] += starts[image - 1];
    const [order, next] = [new Int32Array(images.length), starts.slice()];
    for (let detection = 0; detection < images.length; detection++) order[next[images[detection]]++] = detection;
    return { order, starts };
  }
}
