// Lets `npm start` and `npm test` work in a fresh clone: installs when the lockfile is newer, then builds.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
// stdout is kept for the job itself, so that `npm start -- --json` can be piped.
const run = (command) => execSync(command, { stdio: ['ignore', process.stderr, process.stderr] });

if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) run('npm ci');
run('npm run build');
