// Opens a dataset with the build of the given checkout, and prints what it took as JSON.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as Datasets from '@maskline/datasets';

export interface Opening {
  readonly seconds: number;
  readonly cpuSeconds: number;
  readonly peakBytes: number;
  /** Equal for two builds that read the same dataset. */
  readonly content: string;
}

const [checkout, path] = process.argv.slice(2);
const entry = pathToFileURL(join(checkout, 'packages/datasets/dist/index.js'));
const { openDataset } = (await import(entry.href)) as typeof Datasets;

const [start, cpuAtStart] = [performance.now(), process.cpuUsage()];
const { length, fingerprint, findings } = await openDataset(path);
const { user, system } = process.cpuUsage(cpuAtStart);
const opening: Opening = {
  seconds: (performance.now() - start) / 1000,
  cpuSeconds: (user + system) / 1e6,
  peakBytes: 1024 * process.resourceUsage().maxRSS,
  content: JSON.stringify({ length, fingerprint, findings }),
};
console.log(JSON.stringify(opening));
