// What `tsc -b` does not notice by itself. It goes by the dates of the sources and of its own record alone.
import { existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { checkout, kernelConfigs, kernelOutputs, pageFolder, pathsIn } from './workspaces.js';

/**
 * Outside `dist`, so that it is never shipped. Without it, tsc builds the package anew.
 * @param {string} folder
 */
export const buildRecord = (folder) => join(folder, 'tsconfig.tsbuildinfo');

/** @param {string} folder */
const sourcesOf = (folder) => pathsIn(join(folder, 'src')).filter((path) => /(?<!\.d)\.ts$/.test(path));

/**
 * Emptying `dist` instead would pull files from under a run in another terminal.
 * @param {string} folder
 */
export function removeStaleOutputs(folder) {
  const kernels = kernelConfigs(folder).flatMap(kernelOutputs);
  for (const path of pathsIn(join(folder, 'dist'))) {
    const [output, source] = [join(folder, 'dist', path), join(folder, 'src', path.replace(/\.(js|d\.ts)$/, '.ts'))];
    const holdsKernel = kernels.some((kernel) => kernel.startsWith(output));
    if (!existsSync(source) && !holdsKernel && !output.startsWith(pageFolder))
      rmSync(output, { recursive: true, force: true });
  }
}

/**
 * For a deleted output, a source that was moved in with an old date, and changed dependencies.
 * @param {string} folder
 */
export function forgetIfOutdated(folder) {
  const built = statSync(buildRecord(folder), { throwIfNoEntry: false })?.mtimeMs;
  if (built === undefined) return;
  const manifests = [join(checkout, 'package-lock.json'), join(folder, 'package.json')];
  /** @param {string} path */
  const isMissed = (path) => {
    const { mtimeMs, ctimeMs } = statSync(join(folder, 'src', path));
    const outputs = ['.js', '.d.ts'].map((ending) => join(folder, 'dist', path.replace(/\.ts$/, ending)));
    return (mtimeMs <= built && ctimeMs > built) || !outputs.every(existsSync);
  };
  if (manifests.some((file) => statSync(file).mtimeMs > built) || sourcesOf(folder).some(isMissed)) {
    rmSync(buildRecord(folder), { force: true });
  }
}

/**
 * A source that is saved after tsc has read it is still older than the record.
 * @param {number} time
 * @param {string} folder
 */
export function forgetIfEditedSince(time, folder) {
  if (sourcesOf(folder).some((path) => statSync(join(folder, 'src', path)).ctimeMs > time)) {
    rmSync(buildRecord(folder), { force: true });
  }
}
