// A model's results, matched with the truth as `eval` matches them.
import type { Finding, Id, Sample } from '@maskline/core';
import { truthOf } from '@maskline/core/engine';
import { type OpenDataset, scanResults } from '@maskline/datasets';
import { createEvaluator, type EvaluateOptions, type ImageMatches, type ResultInput } from '@maskline/evaluate';
import { shapeOf } from './predicted-shape.js';
import type { About, Listing, Mark, Outcome } from './protocol.js';

interface Prediction {
  readonly result: ResultInput;
  readonly label: number;
  readonly score: number;
}

interface ScoredImage extends ImageMatches {
  readonly missedLabels: readonly number[];
}

/** Higher scores are matched first, so leaving out the lower ones changes no pair, and one matching serves every score. */
export class Results {
  private constructor(
    readonly about: About['results'],
    readonly findings: readonly Finding[],
    private readonly predictions: readonly Prediction[],
    /** By the id of the image. */
    private readonly scored: ReadonlyMap<Id, ScoredImage>,
    /** By index. The tiles of an image share its id. */
    private readonly imageIds: readonly Id[],
  ) {}

  static async open(dataset: OpenDataset, file: string, options: EvaluateOptions): Promise<Results> {
    const evaluator = await createEvaluator(dataset, { ...options, onError: 'skip' });
    const labels = new Map(dataset.categories.map(({ id }, label) => [String(id), label]));
    const predictions: Prediction[] = [];
    await scanResults<ResultInput>(file, (result) => {
      evaluator.add(result);
      predictions.push({ result, label: labels.get(String(result.category_id))!, score: Number(result.score) });
    });
    const scored = new Map<Id, ScoredImage>();
    for (const matches of evaluator.matches()) {
      const truths = matches.missed.length > 0 ? (await truthOf(dataset, matches.index)).instances() : [];
      const labelOf = new Map(truths.map(({ id, label }) => [id, label]));
      scored.set(matches.imageId, { ...matches, missedLabels: matches.missed.map((id) => labelOf.get(id)!) });
    }
    const { type, metrics, findings } = evaluator.summarize();
    const imageIds = Array.from({ length: dataset.length }, (_, image) => dataset.summary(image).imageId);
    const least = predictions.reduce((bound, { score }) => Math.min(bound, Math.floor(score)), 0);
    const most = predictions.reduce((bound, { score }) => Math.max(bound, Math.ceil(score)), 1);
    return new Results({ title: file, type, metrics, scores: [least, most] }, findings, predictions, scored, imageIds);
  }

  outcomeOf(image: number, leastScore: number, only?: number): Outcome {
    const { truePositives = [], falsePositives = [], missedLabels = [] } = this.scored.get(this.imageIds[image]) ?? {};
    const counts = (label: number): boolean => only === undefined || label === only;
    const outcome = { found: 0, missed: missedLabels.filter(counts).length, wrong: 0 };
    for (const { result } of truePositives) {
      const { label, score } = this.predictions[result];
      if (counts(label)) outcome[score >= leastScore ? 'found' : 'missed']++;
    }
    for (const result of falsePositives) {
      const { label, score } = this.predictions[result];
      if (counts(label) && score >= leastScore) outcome.wrong++;
    }
    return outcome;
  }

  /** Those with the most errors come first. */
  rank(images: readonly number[], leastScore: number, only?: number): Listing {
    const outcomes = images.map((image) => this.outcomeOf(image, leastScore, only));
    const errors = outcomes.map(({ missed, wrong }) => missed + wrong);
    const whole = [...new Map(outcomes.map((each, i) => [this.imageIds[images[i]], each])).values()];
    const total = (kind: keyof Outcome): number => whole.reduce((sum, each) => sum + each[kind], 0);
    return {
      images: [...images.keys()].sort((a, b) => errors[b] - errors[a]).map((i) => images[i]),
      outcome: { found: total('found'), missed: total('missed'), wrong: total('wrong') },
    };
  }

  /** The sample's marks with their matches, and the predictions that it shows. */
  compare(sample: Sample, marks: readonly Mark[]): { marks: readonly Mark[]; predictions: Mark[] } {
    const scored = this.scored.get(sample.source.imageId);
    if (!scored) return { marks, predictions: [] };
    const { truePositives, falsePositives, ignored, missed } = scored;
    const keys = new Map(marks.map(({ id, key }) => [id, key]));
    const markOf = (number: number, more: Partial<Mark> & Pick<Mark, 'details'>): Mark[] => {
      const { result, label, score } = this.predictions[number];
      const shape = shapeOf(result, sample);
      const own = { key: `result ${number}`, id: `result ${number + 1}`, label, score };
      return shape ? [{ ...own, ...shape, ...more, details: [...more.details, ...shape.details] }] : [];
    };
    const predictions = [
      ...truePositives.flatMap(({ result, annotationId, iou }) =>
        markOf(result, {
          key: keys.get(String(annotationId)) ?? `result ${result}`,
          match: this.predictions[result].score,
          details: [[this.about!.type === 'keypoints' ? 'OKS' : 'IoU', `${iou.toFixed(2)} with ${annotationId}`]],
        }),
      ),
      ...falsePositives.flatMap((result) => markOf(result, { match: null, details: [] })),
      ...ignored.flatMap((result) => markOf(result, { details: [['counts', 'neither way']] })),
    ];
    const matches = new Map<string, number | null>(missed.map((id) => [String(id), null]));
    for (const { result, annotationId } of truePositives)
      matches.set(String(annotationId), this.predictions[result].score);
    return { marks: marks.map((mark) => ({ ...mark, match: matches.get(mark.id) })), predictions };
  }
}
