import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import { checkout } from '../../../scripts/workspaces.js';
import { run } from './commands.js';

export interface Tarball {
  readonly file: string;
  readonly contents: readonly string[];
}

declare module 'vitest' {
  interface ProvidedContext {
    /** Outside the checkout, so that nothing in it can resolve the workspace's packages. */
    scratch: string;
    tarballs: Record<string, Tarball>;
  }
}

/** Packs the built packages once for all release tests. */
export default async function pack({ provide }: TestProject) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'maskline-release-')));
  const flags = ['--workspaces', '--ignore-scripts', '--json', '--pack-destination', scratch];
  const packed: { name: string; filename: string; files: { path: string }[] }[] = JSON.parse(
    await run(checkout, 'npm', 'pack', ...flags),
  );
  const tarballs = packed.map(({ name, filename, files }) => [
    name,
    { file: join(scratch, filename), contents: files.map(({ path }) => path) },
  ]);
  provide('scratch', scratch);
  provide('tarballs', Object.fromEntries(tarballs));
  // Not `rmSync`, which would block vitest for longer than it gives its last worker to end.
  return async () => void (await run(tmpdir(), 'rm', '-rf', scratch));
}
