// Gives a copy of the checkout this build, so that a test of that copy need not repeat it. The app is left to be built.
import { cpSync } from 'node:fs';
import { join, relative } from 'node:path';
import { buildRecord } from './build-state.js';
import { checkout, workspaces } from './workspaces.js';

const packages = workspaces().filter(({ path }) => path.startsWith('packages/'));
// The records go last, since tsc compares their dates with those of the files.
const parts = [
  join(checkout, '.turbo/cache'),
  ...packages.map(({ folder }) => join(folder, 'dist')),
  ...packages.map(({ folder }) => buildRecord(folder)),
];
for (const part of parts) cpSync(part, join(process.argv[2], relative(checkout, part)), { recursive: true });
