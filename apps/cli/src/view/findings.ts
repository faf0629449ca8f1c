import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { stringifyJson } from '@maskline/core';
import type { OpenDataset } from '@maskline/datasets';
import { inFlags } from '../languages/flags.js';
import type { Checked, CheckJob } from './check-worker.js';
import { faultOf } from './faults.js';
import type { ListedFinding, SourceScene } from './protocol.js';

/** What `check` finds, image by image. It is empty until the check has ended. */
export class Findings {
  listed?: readonly ListedFinding[];
  /** By code. */
  readonly imagesWith = new Map<string, number[]>();
  private cases: Checked['cases'] = new Map();

  constructor(private readonly dataset: OpenDataset) {}

  async run(job: CheckJob, signal: AbortSignal): Promise<void> {
    const worker = new Worker(new URL('./check-worker.js', import.meta.url), { workerData: job });
    try {
      const [checked] = (await once(worker, 'message', { signal })) as [Checked];
      this.take(checked);
    } catch (error) {
      this.listed = [{ ...faultOf(error), severity: 'error', advice: 'The check did not end.', images: 0 }];
    } finally {
      await worker.terminate();
    }
  }

  of(image: number): SourceScene['findings'] {
    const { imageId, file } = this.dataset.summary(image);
    return [stringifyJson(imageId), file].flatMap((key) => this.cases.get(key) ?? []);
  }

  private take({ findings, cases }: Checked): void {
    this.cases = cases;
    for (const { code } of findings) this.imagesWith.set(code, []);
    for (let image = 0; image < this.dataset.length && cases.size > 0; image++) {
      for (const code of new Set(this.of(image).map((each) => each.code))) this.imagesWith.get(code)?.push(image);
    }
    this.listed = findings.map(({ code, severity, message, advice }) => {
      const images = this.imagesWith.get(code)!.length;
      return { code, severity, message: inFlags(message), advice: inFlags(advice), images };
    });
  }
}
