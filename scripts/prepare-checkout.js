// Lets `npm start` and `npm test` work in a fresh clone: installs when the lockfile is newer, and builds.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { checkout } from './workspaces.js';

/** @param {string} path */
const modified = (path) => statSync(join(checkout, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** @param {string} command */
function run(command) {
  // stdout is kept for the job itself, so that `npm start -- --json` can be piped.
  const { status } = spawnSync(command, { cwd: checkout, shell: true, stdio: ['ignore', process.stderr, 'inherit'] });
  if (status !== 0) process.exit(status ?? 1);
}

// No dependency needs its install script. The build needs the dev dependencies, whatever NODE_ENV says.
if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
  run('npm ci --include=dev --ignore-scripts');
}
await import('./build.js');
