// Runs the lint, format, type and test tasks whose inputs have changed since they last passed. Flags go to turbo.
import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { turbo } from './tools.js';
import { checkout, pathsIn } from './workspaces.js';

// Turbo sees nothing outside the checkout, but a pass holds only for this Node and this real data.
const data = join(checkout, '../shared/data');
const files = pathsIn(data).map((path) => {
  const stats = statSync(join(data, path), { throwIfNoEntry: false });
  return [path, stats?.size, stats?.mtimeMs].join();
});
const surroundings = [process.version, process.platform, process.arch, ...files.sort()];
process.env.MASKLINE_SURROUNDINGS = createHash('sha256').update(surroundings.join('\n')).digest('hex');

const tasks = ['test:root', 'test', 'lint', 'lint:root', 'format:check', 'typecheck'];
const flags = ['--continue', '--concurrency=100%', '--output-logs=errors-only', ...process.argv.slice(2)];
if (!(await turbo(...tasks, ...flags))) process.exitCode = 1;
