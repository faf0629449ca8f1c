import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkout } from '../../../scripts/workspaces.js';
import { npxMaskline, run } from './commands.js';
import { scratchFolder } from './projects.js';

/** Makes two batches of the demo with a project's `maskline run`, and gives a hash of each file. */
export async function batchHashes(project: string, ...flags: string[]): Promise<string[]> {
  const out = scratchFolder('batches');
  const args = ['run', '--batch-size', '2', '--max-batches', '2', '--out', out, ...flags];
  // In the checkout, npx would first link the root into the user's cache.
  await (project === checkout
    ? run(checkout, 'node', 'apps/cli/bin/maskline.cjs', ...args)
    : npxMaskline(project, ...args));
  return readdirSync(out).map((name) =>
    createHash('sha256')
      .update(readFileSync(join(out, name)))
      .digest('hex'),
  );
}
