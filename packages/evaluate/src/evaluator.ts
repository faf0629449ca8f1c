import type { Dataset, Finding, Id } from '@maskline/core';
import { meanOf, scoreClasses } from './curves.js';
import { type ImageMatches, matchImage, type MatchOptions, readMatchOptions } from './image-matches.js';
import { Images } from './images.js';
import { Intake } from './intake.js';
import { type EvaluateOptions, type EvaluationType, expectIterable, readOptions, STAGE } from './options.js';
import { figuresOf, tableLine } from './protocol.js';
import type { ResultInput } from './result.js';
import { readTruths } from './truths.js';
import { Warnings } from './warnings.js';

/** A figure is from 0 to 1, or -1 where there is no truth to find. */
interface Figures {
  /** The list that pycocotools gives: 12 figures, or 10 for keypoints. The first is AP. */
  readonly stats: number[];
  /** The same by name, such as `AP`, `AP50`, `APs` and `AR`. */
  readonly metrics: Record<string, number>;
}

export interface Evaluation extends Figures {
  readonly type: EvaluationType;
  /** By label. `truths` leaves out crowds, and `detections` those past `maxDetections`. */
  readonly classes: (Figures & { id: Id; name: string; truths: number; detections: number })[];
  /** How many images and results were scored. */
  readonly images: number;
  readonly results: number;
  /** As pycocotools prints it. */
  readonly table: string;
  readonly findings: Finding[];
}

/** Takes results one at a time, in any order of images. It keeps a few numbers of each, and no mask. */
export interface Evaluator {
  /** Throws a MasklineError for a bad result, which then changes nothing. */
  add(result: ResultInput): void;
  /** The figures of the results so far. */
  summarize(): Evaluation;
  /** The matches of every image, by rising id. Each is worked out as it is read. */
  matches(options?: MatchOptions): IterableIterator<ImageMatches>;
  /** The matches of one image, or undefined if it is not scored. */
  matchesOf(imageId: Id, options?: MatchOptions): ImageMatches | undefined;
}

/** Reads the truth of a dataset: its whole images, each once, with their annotations as the source states them. */
export async function createEvaluator(dataset: Dataset, options: EvaluateOptions = {}): Promise<Evaluator> {
  const settings = readOptions(options);
  const warnings = new Warnings();
  const images = await Images.of(STAGE, dataset, settings, warnings);
  const { categories } = dataset;
  if (categories.some(({ counts }) => counts?.frequency !== undefined)) warnings.add('FEDERATED');
  const truths = readTruths(images, settings, warnings);
  const intake = new Intake(categories, images, truths, settings, warnings);
  const { detections } = intake;

  function matcher(options: MatchOptions): (position?: number) => ImageMatches | undefined {
    const limits = { ...readMatchOptions(options), maxDetections: settings.maxDetections };
    return (position = -1) => {
      const own = truths[position];
      return own && matchImage(detections, position, images.list[position], own, limits);
    };
  }

  return {
    add: (result) => intake.add(result),

    summarize() {
      const figures = figuresOf(settings);
      const named = (stats: number[]): Figures => ({
        stats,
        metrics: Object.fromEntries(figures.map(({ name }, i) => [name, stats[i]])),
      });
      const scores = scoreClasses(detections, truths, categories.length, figures);
      const stats = figures.map((_, i) => meanOf(scores.map((score) => score.stats[i])));
      return {
        type: settings.type,
        ...named(stats),
        classes: categories.map(({ id, name }, label) => ({
          id,
          name,
          ...scores[label],
          ...named(scores[label].stats),
        })),
        images: truths.filter(Boolean).length,
        results: detections.length,
        table: figures.map((figure, i) => tableLine(figure, stats[i])).join('\n'),
        findings: [...warnings.list(), ...intake.habits.warnings()],
      };
    },

    *matches(options = {}) {
      const matchesAt = matcher(options);
      for (const [position, own] of truths.entries()) if (own) yield matchesAt(position)!;
    },

    matchesOf: (imageId, options = {}) => matcher(options)(images.find(imageId)),
  };
}

/** COCO's metrics of these results on a dataset. */
export async function evaluate(
  dataset: Dataset,
  results: Iterable<ResultInput> | AsyncIterable<ResultInput>,
  options: EvaluateOptions = {},
): Promise<Evaluation> {
  expectIterable(STAGE, 'the results', results);
  const evaluator = await createEvaluator(dataset, options);
  // Awaiting each entry of a plain list would take longer than scoring it.
  if (Symbol.iterator in results) for (const result of results) evaluator.add(result);
  else for await (const result of results) evaluator.add(result);
  return evaluator.summarize();
}
