// Turns the pending changesets into versions and changelogs, and brings along what changesets does not know of.
import { execSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkout, readManifest, workspaces } from './workspaces.js';

/** @param {string} command */
const run = (command) => execSync(command, { cwd: checkout, stdio: 'inherit' });

/** @type {(folder: string, manifest: object) => void} */
const writeManifest = (folder, manifest) =>
  writeFileSync(join(folder, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);

run('changeset version');
const { version } = readManifest(join(checkout, 'packages/core'));

// Changesets gives a major bump to a package whose peer leaves its range, and ^0.1.0 would end at 0.2.0.
// So the range runs to the next major. It starts at this release, since a plugin may use what core has just gained.
for (const { folder, manifest } of workspaces()) {
  for (const name of Object.keys(manifest.peerDependencies ?? {})) {
    if (name.startsWith('@maskline/')) manifest.peerDependencies[name] = `>=${version} <${parseInt(version) + 1}.0.0`;
  }
  writeManifest(folder, manifest);
}

writeManifest(checkout, { ...readManifest(checkout), version });
const pyproject = join(checkout, 'apps/python/pyproject.toml');
writeFileSync(pyproject, readFileSync(pyproject, 'utf8').replace(/^version = ".*"/m, `version = "${version}"`));

run('npm install --package-lock-only --ignore-scripts');
