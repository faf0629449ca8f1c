// Packs built packages for an install from files. As a script, it replaces tarballs/ with all of them.
import { execSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { checkout, workspaces } from './workspaces.js';

const names = workspaces().map(({ manifest }) => manifest.name);

/**
 * Makes every package of ours an optional peer. pnpm looks for a dependency in the registry even when its tarball is
 * given too, but takes a peer from the project. And no installer fetches an optional one, which could be a stranger's.
 * @param {{ dependencies?: object, peerDependencies?: object, peerDependenciesMeta?: object }} manifest
 */
function withOursAsPeers({ dependencies = {}, peerDependencies = {}, ...rest }) {
  const ours = Object.entries({ ...dependencies, ...peerDependencies }).filter(([name]) => names.includes(name));
  const optional = Object.fromEntries(ours.map(([name]) => [name, { optional: true }]));
  return {
    ...rest,
    // The build is done, and `prepack` would look for it outside the copy.
    scripts: undefined,
    dependencies: Object.fromEntries(Object.entries(dependencies).filter(([name]) => !names.includes(name))),
    peerDependencies: { ...peerDependencies, ...Object.fromEntries(ours) },
    peerDependenciesMeta: { ...rest.peerDependenciesMeta, ...optional },
  };
}

/** @param {string} destination A folder that exists. */
export function packTarballs(destination, wanted = names) {
  const copies = mkdtempSync(join(tmpdir(), 'maskline-pack-'));
  try {
    const chosen = workspaces().filter(({ manifest }) => wanted.includes(manifest.name));
    for (const { path, folder, manifest } of chosen) {
      const filter = (/** @type {string} */ file) => file !== join(folder, 'node_modules');
      cpSync(folder, join(copies, path), { recursive: true, filter });
      writeFileSync(join(copies, path, 'package.json'), `${JSON.stringify(withOursAsPeers(manifest), null, 2)}\n`);
    }
    execSync(`npm pack --loglevel=warn ${chosen.map(({ path }) => `./${path}`).join(' ')}`, {
      cwd: copies,
      env: { ...process.env, npm_config_pack_destination: destination },
      stdio: 'inherit',
    });
  } finally {
    rmSync(copies, { recursive: true, force: true });
  }
}

if (realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  const folder = join(checkout, 'tarballs');
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  packTarballs(folder);
}
