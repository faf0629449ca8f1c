import type { Dataset } from '@maskline/core';
import { scanResults } from '@maskline/datasets';
import { createEvaluator, type EvaluateOptions, type ResultInput } from '@maskline/evaluate';

export interface ScoreRequest {
  /** A file, since results may be longer than any string, and their ids larger than any number. */
  readonly results: string;
  readonly options: EvaluateOptions;
}

/** The findings stand apart, where a reply's are put in Python's words. */
export async function scoreResults(dataset: Dataset, { results, options }: ScoreRequest): Promise<object> {
  const evaluator = await createEvaluator(dataset, options);
  await scanResults<ResultInput>(results, (result) => evaluator.add(result));
  const { findings, ...figures } = evaluator.summarize();
  return { figures, findings };
}
