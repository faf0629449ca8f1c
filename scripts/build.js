// Builds every package that has changed, and removes what was built from sources that are gone.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { checkout, workspaces } from './workspaces.js';

/** @param {string} folder */
const pathsIn = (folder) => (existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : []);

/** @param {string} assembly */
const kernelsOf = (assembly) =>
  pathsIn(assembly)
    .filter((path) => path.endsWith('asconfig.json'))
    .map((path) => join(assembly, path))
    .map((config) => join(dirname(config), JSON.parse(readFileSync(config, 'utf8')).options.outFile));

/**
 * Neither tsc nor turbo removes an output. Emptying `dist` would pull files from under a run in another terminal.
 * @param {string} folder
 */
function removeStaleOutputs(folder) {
  const kernels = kernelsOf(join(folder, 'assembly'));
  for (const path of pathsIn(join(folder, 'dist'))) {
    const [output, source] = [join(folder, 'dist', path), join(folder, 'src', path.replace(/\.(js|d\.ts)$/, '.ts'))];
    const holdsKernel = kernels.some((kernel) => kernel.startsWith(output));
    if (!existsSync(source) && !holdsKernel) rmSync(output, { recursive: true, force: true });
  }
}

for (const { folder } of workspaces()) removeStaleOutputs(folder);

const turbo = createRequire(import.meta.url).resolve('turbo/bin/turbo');
const { status } = spawnSync(process.execPath, [turbo, 'run', 'build', '--output-logs=errors-only'], {
  cwd: checkout,
  env: { ...process.env, TURBO_TELEMETRY_DISABLED: '1' },
  // stdout is kept for the command that asked for the build, such as `npm pack --json`.
  stdio: ['ignore', process.stderr, process.stderr],
});
process.exitCode = status ?? 1;
