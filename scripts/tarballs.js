// Packs every built package into tarballs/, replacing what is there.
import { execSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { checkout } from './workspaces.js';

const folder = join(checkout, 'tarballs');
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder);
// Each package's `prepack` would only repeat the build that has just run.
execSync('npm pack --workspaces --ignore-scripts --loglevel=warn --pack-destination tarballs', {
  cwd: checkout,
  stdio: 'inherit',
});
