// From matches to each class's precision and recall.
import type { Detections } from './detections.js';
import { match, NO_MATCH } from './match.js';
import { type Figure, fits, RECALLS, type SizeName, SIZES, THRESHOLDS } from './protocol.js';
import type { ImageTruths, Truth } from './truths.js';

export interface ClassScore {
  /** The truths that are to be found. */
  readonly truths: number;
  /** The detections within the limit for an image. */
  readonly detections: number;
  /** By figure; -1 where the class has no truth of that size. */
  readonly stats: number[];
}

/** The matches at one size. A detection has a bit for each threshold. */
class Outcomes {
  readonly matched: Uint16Array;
  /** Matched with a truth that is wanted. */
  readonly found: Uint16Array;
  /** By label. */
  readonly wanted: Int32Array;

  constructor(
    readonly size: (typeof SIZES)[SizeName],
    private readonly detections: Detections,
    labels: number,
  ) {
    this.matched = new Uint16Array(detections.length);
    this.found = new Uint16Array(detections.length);
    this.wanted = new Int32Array(labels);
  }

  add(label: number, truths: readonly Truth[], ranked: readonly number[]): void {
    const { detections, matched, found } = this;
    const wanted = truths.map(({ ignored, area }) => !ignored && fits(area, this.size));
    for (const isWanted of wanted) this.wanted[label] += Number(isWanted);
    for (let threshold = 0; threshold < THRESHOLDS.length && ranked.length > 0; threshold++) {
      const taken = match(detections, ranked, truths, wanted, THRESHOLDS[threshold]);
      for (let i = 0; i < ranked.length; i++) {
        if (taken[i] === NO_MATCH) continue;
        matched[ranked[i]] |= 1 << threshold;
        if (wanted[detections.truths[taken[i]]]) found[ranked[i]] |= 1 << threshold;
      }
    }
  }

  /** For each threshold and true detection, in order of score: the precision that far. */
  precisions(ranked: readonly number[]): number[][] {
    const { matched, found, size } = this;
    const { areas } = this.detections;
    const curves = THRESHOLDS.map((): number[] => []);
    // Most detections match nothing at any threshold, and are counted once for all.
    let alwaysFalse = 0;
    const otherFalse = THRESHOLDS.map(() => 0);
    for (const detection of ranked) {
      const canBeFalse = fits(areas[detection], size);
      if (matched[detection] === 0) {
        if (canBeFalse) alwaysFalse++;
        continue;
      }
      for (let threshold = 0; threshold < curves.length; threshold++) {
        const trues = curves[threshold].length + 1;
        const falses = alwaysFalse + otherFalse[threshold];
        if ((found[detection] >> threshold) & 1) curves[threshold].push(trues / (falses + trues + Number.EPSILON));
        else if (canBeFalse && !((matched[detection] >> threshold) & 1)) otherFalse[threshold]++;
      }
    }
    return curves;
  }
}

/** By label. */
export function scoreClasses(
  detections: Detections,
  truths: readonly (ImageTruths | undefined)[],
  labels: number,
  figures: readonly Figure[],
): ClassScore[] {
  const [{ maxDetections }] = figures;
  const sizes = new Set(figures.map(({ size }) => size));
  const outcomes = new Map([...sizes].map((size) => [size, new Outcomes(SIZES[size], detections, labels)]));
  const counted = Array.from({ length: labels }, (): number[] => []);
  const ranks = new Int32Array(detections.length);
  const hasCandidate = (detection: number): boolean => detections.starts[detection + 1] > detections.starts[detection];

  truths.forEach((own = new Map(), image) => {
    const byLabel = detections.ofImage(image);
    for (const [label, ranked] of byLabel) {
      if (ranked.length > maxDetections) ranked.length = maxDetections;
      for (let rank = 0; rank < ranked.length; rank++) {
        ranks[ranked[rank]] = rank;
        counted[label].push(ranked[rank]);
      }
    }
    for (const [label, ofLabel] of own) {
      const hopeful = byLabel.get(label)?.filter(hasCandidate) ?? [];
      for (const atSize of outcomes.values()) atSize.add(label, ofLabel, hopeful);
    }
  });

  return counted.map((ranked, label) => {
    detections.sortByScore(ranked);
    const whole = new Map([...outcomes].map(([size, atSize]) => [size, atSize.precisions(ranked)]));
    const stats = figures.map(({ kind, size, maxDetections: most, threshold }) => {
      const atSize = outcomes.get(size)!;
      const wanted = atSize.wanted[label];
      if (wanted === 0) return -1;
      const curves = most < maxDetections ? atSize.precisions(ranked.filter((d) => ranks[d] < most)) : whole.get(size)!;
      const chosen = threshold === undefined ? curves : [curves[threshold]];
      return meanOf(chosen.map((curve) => (kind === 'AP' ? averagePrecision(curve, wanted) : curve.length / wanted)));
    });
    return { truths: outcomes.get('all')!.wanted[label], detections: ranked.length, stats };
  });
}

/** At each of the recalls: the best precision at that recall or any higher. */
function averagePrecision(precisions: readonly number[], wanted: number): number {
  let [sum, best, trues] = [0, 0, precisions.length];
  for (let step = RECALLS.length - 1; step >= 0; step--) {
    for (; trues > 0 && trues / wanted >= RECALLS[step]; trues--) best = Math.max(best, precisions[trues - 1]);
    sum += best;
  }
  return sum / RECALLS.length;
}

/** Leaves out -1, which stands for "no truth", and gives it if nothing is left. */
export function meanOf(values: readonly number[]): number {
  const known = values.filter((value) => value !== -1);
  return known.length === 0 ? -1 : known.reduce((sum, value) => sum + value, 0) / known.length;
}
