import { once } from 'node:events';
import { cpSync, existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { inc } from 'semver';
import { inject } from 'vitest';
import { checkout, readManifest } from '../../../scripts/workspaces.js';
import { run } from './commands.js';

export const isOurs = (name: string) => /^(maskline$|@maskline\/)/.test(name);

export const scratchFolder = (name: string) => mkdtempSync(join(inject('scratch'), `${name}-`));

export const tarballsOf = (names = Object.keys(inject('tarballs'))) =>
  names.map((name) => inject('tarballs')[name].file);

/** The names and lockfile entries of all that a project has installed. */
export function lockedPackages(project: string) {
  const { packages } = JSON.parse(readFileSync(join(project, 'package-lock.json'), 'utf8'));
  return Object.entries<{ version?: string; resolved?: string; link?: boolean }>(packages)
    .filter(([path]) => path.includes('node_modules/'))
    .map(([path, entry]) => ({ ...entry, name: path.split('node_modules/').at(-1)! }));
}

/**
 * Runs `npm install`, and fails if it takes a package of ours from a registry, where it could be a stranger's.
 * The scope goes to a registry on loopback, which lists a newer patch of each name and never sends one.
 * The bare name cannot be sent there, but no package depends on it.
 */
export async function install(project: string, ...specs: string[]): Promise<void> {
  const version = inc(readManifest(checkout).version, 'patch');
  const taken = new Set<string>();
  const registry = createServer((request, response) => {
    const [name, file] = decodeURIComponent(request.url!.slice(1)).split('/-/');
    if (file) {
      taken.add(name);
      return response.writeHead(404).end();
    }
    const dist = { tarball: `http://${request.headers.host}/${name}/-/stranger.tgz` };
    const listing = { name, 'dist-tags': { latest: version }, versions: { [version]: { name, version, dist } } };
    return response.writeHead(200, { 'cache-control': 'no-store' }).end(JSON.stringify(listing));
  });
  await once(registry.listen(0, '127.0.0.1'), 'listening');
  const scope = `--@maskline:registry=http://127.0.0.1:${(registry.address() as AddressInfo).port}/`;
  const outcome = run(project, 'npm', 'install', '--prefer-offline', '--noproxy=127.0.0.1', scope, ...specs);
  await Promise.allSettled([outcome]);
  registry.close();
  registry.closeAllConnections();
  if (taken.size > 0) throw new Error(`npm asked a registry for ${[...taken].join(', ')}`);
  await outcome;
}

/** An empty folder with these tarballs or URLs installed. */
export async function projectWith(...specs: string[]): Promise<string> {
  const project = scratchFolder('project');
  writeFileSync(join(project, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
  await install(project, ...specs);
  return project;
}

/** The files that a commit of this folder would hold. */
export async function sourceFiles(folder: string): Promise<string[]> {
  const listed = await run(folder, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  return listed.split('\0').filter((path) => path && existsSync(join(folder, path)));
}

export async function copySources(from: string): Promise<string> {
  const copy = scratchFolder('copy');
  for (const path of await sourceFiles(from)) cpSync(join(from, path), join(copy, path));
  return copy;
}

/** What a clone would be if the working tree were committed. */
export async function freshClone(): Promise<string> {
  const clone = await copySources(checkout);
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgsign=false'];
  await run(clone, 'git', 'init', '--initial-branch=main');
  await run(clone, 'git', 'add', '.');
  await run(clone, 'git', ...author, 'commit', '--quiet', '--message=Snapshot');
  return clone;
}
