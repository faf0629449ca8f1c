// Writes the settings that follow from the packages' manifests and tests, so that nobody repeats a dependency by hand.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { testInputs } from './test-inputs.js';
import { checkout, kernelConfigs, readManifest, workspaces } from './workspaces.js';

/** @typedef {ReturnType<typeof workspaces>} Workspaces */

/** For tests that make paths from the root, and so may read any file. Turbo's globs pay no heed to .gitignore. */
const NOT_SOURCES = ['node_modules/**', '{.git,.turbo,.venv*,.*_cache,__pycache__}/**', '*.tsbuildinfo'].map(
  (glob) => `!$TURBO_ROOT$/**/${glob}`,
);

/** @param {string} file */
export const readSettings = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined);

/** @type {(workspace: Workspaces[number], all: Workspaces) => Record<string, object>} */
function packageFiles({ path, folder, manifest }, all) {
  const needed = { ...manifest.dependencies, ...manifest.peerDependencies, ...manifest.optionalDependencies };
  const references = all
    .filter((other) => other.manifest.name in needed)
    .map((other) => ({ path: posix.relative(path, other.path) }));
  const tsconfig = readSettings(join(folder, 'tsconfig.json')) ?? { extends: '../../tsconfig.base.json' };
  const scripts = {
    ...(kernelConfigs(folder).length > 0 && { kernels: 'node ../../scripts/compile-kernels.js' }),
    lint: 'eslint .',
    test: `vitest run --root ../.. --project unit --project isolated --passWithNoTests ${path}/`,
    prepack: 'node ../../scripts/build.js',
  };
  const { names, paths } = testInputs(folder);
  const used = all.map((other) => other.manifest.name).filter((name) => names.has(name) && name !== manifest.name);
  const test = {
    dependsOn: ['$TURBO_EXTENDS$', ...used.filter((name) => !(name in needed)).map((name) => `${name}#code`)],
    inputs: [
      '$TURBO_EXTENDS$',
      ...paths.map((input) => `$TURBO_ROOT$/${input}`),
      ...(paths.includes('**') ? NOT_SOURCES : []),
    ],
  };
  return {
    [`${path}/turbo.json`]: { extends: ['//'], tasks: { test } },
    [`${path}/tsconfig.json`]: { ...tsconfig, references },
    [`${path}/package.json`]: { ...manifest, scripts },
  };
}

/** What each file must hold, by its path from the root. */
export function derivedFiles() {
  const all = workspaces();
  const links = all.map(({ path, manifest }) => [manifest.name, `file:${path}`]);
  return {
    ...Object.fromEntries(all.flatMap((workspace) => Object.entries(packageFiles(workspace, all)))),
    'tsconfig.json': { files: [], references: all.map(({ path }) => ({ path })) },
    // An install from git reads only the root's manifest.
    'package.json': { ...readManifest(checkout), peerDependencies: Object.fromEntries(links) },
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { format, resolveConfig } = await import('prettier');
  for (const [path, content] of Object.entries(derivedFiles())) {
    const filepath = join(checkout, path);
    if (isDeepStrictEqual(readSettings(filepath), content)) continue;
    const text = JSON.stringify(content, null, path.endsWith('package.json') ? 2 : undefined);
    writeFileSync(filepath, await format(text, { ...(await resolveConfig(filepath)), filepath }));
    console.log(`Wrote ${path}`);
  }
}
