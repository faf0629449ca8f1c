// Builds what has changed: every package with one incremental `tsc -b`, and meanwhile the kernels and the viewer's page,
// which turbo caches.
import { forgetIfEditedSince, forgetIfOutdated, removeStaleOutputs } from './build-state.js';
import { tsc, turbo } from './tools.js';
import { workspaces } from './workspaces.js';

const folders = workspaces().map(({ folder }) => folder);
folders.forEach(removeStaleOutputs);
folders.forEach(forgetIfOutdated);

const start = Date.now();
const passed = await Promise.all([
  tsc('--build'),
  turbo('kernels', 'page', '--output-logs=errors-only', '--log-order=grouped'),
]);
for (const folder of folders) forgetIfEditedSince(start, folder);
if (passed.includes(false)) process.exitCode = 1;
