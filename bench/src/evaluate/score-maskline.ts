// Scores a results file in a process of its own, and prints the figures, the time and the memory as JSON.
import { openCoco, scanResults } from '@maskline/datasets';
import { createEvaluator, type EvaluationType, type ResultInput } from '@maskline/evaluate';

/** What each evaluator prints. The times leave out its imports. */
export interface Scoring {
  readonly stats: readonly number[];
  readonly seconds: number;
  readonly cpuSeconds: number;
  readonly peakBytes: number;
}

const [truth, results, type] = process.argv.slice(2);
const [start, cpuStart] = [performance.now(), process.cpuUsage()];
const evaluator = await createEvaluator(await openCoco(truth), { type: type as EvaluationType });
await scanResults<ResultInput>(results, (result) => evaluator.add(result));
const { stats } = evaluator.summarize();
const { user, system } = process.cpuUsage(cpuStart);
const scoring: Scoring = {
  stats,
  seconds: (performance.now() - start) / 1000,
  cpuSeconds: (user + system) / 1e6,
  peakBytes: 1024 * process.resourceUsage().maxRSS,
};
console.log(JSON.stringify(scoring));
