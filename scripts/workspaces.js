import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { fileURLToPath } from 'node:url';

export const checkout = fileURLToPath(new URL('..', import.meta.url));

/** Where the viewer's page is built to. */
export const pageFolder = join(checkout, 'apps/cli/dist/page');

/** @param {string} folder */
export const readManifest = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

/** Every package that is published. `path` is relative to the root, with forward slashes. */
export function workspaces(root = checkout) {
  const paths = [...readdirSync(join(root, 'packages')).map((name) => `packages/${name}`), 'apps/cli'];
  return paths
    .filter((path) => existsSync(join(root, path, 'package.json')))
    .map((path) => ({ path, folder: join(root, path), manifest: readManifest(join(root, path)) }));
}

/** Everything that users can import, with the file that declares its types. */
export const entryPoints = () =>
  workspaces().flatMap(({ folder, manifest }) =>
    Object.entries(manifest.exports).map(([subpath, { types }]) => {
      const specifier = posix.join(manifest.name, subpath);
      if (!types) throw new Error(`${specifier} needs \`types\` in the exports of its package.json`);
      return { specifier, folder, types: join(folder, types) };
    }),
  );

/**
 * All files and folders below a folder, relative to it. None if it is missing.
 * @param {string} folder
 */
export const pathsIn = (folder) =>
  existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];

/** @param {string} folder A package's. */
export const kernelConfigs = (folder) =>
  pathsIn(join(folder, 'assembly'))
    .filter((path) => path.endsWith('asconfig.json'))
    .map((path) => join(folder, 'assembly', path));

/**
 * A kernel, and the module that holds it as text, for a browser.
 * @param {string} config
 */
export function kernelOutputs(config) {
  const wasm = join(dirname(config), JSON.parse(readFileSync(config, 'utf8')).options.outFile);
  return [wasm, wasm.replace(/wasm$/, 'base64.js')];
}
