import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { derivedFiles, readSettings } from '../scripts/derived-files.js';
import { checkout, readManifest, workspaces } from '../scripts/workspaces.js';
import { internalRanges } from './support/internal-ranges.js';

const root = readManifest(checkout);
const names = workspaces().map(({ manifest }) => manifest.name);

// An install from git reads only the root's manifest.
it.each(['dependencies', 'optionalDependencies'])("repeats the workspaces' %s at the root", (field) => {
  const outside = workspaces()
    .flatMap(({ manifest }) => Object.entries(manifest[field] ?? {}))
    .filter(([name]) => !names.includes(name))
    .map((entry) => entry.join(' '));
  expect(new Set(Object.entries(root[field] ?? {}).map((entry) => entry.join(' ')))).toEqual(new Set(outside));
});

it.each(Object.entries(derivedFiles()))('keeps %s in step with the packages', (path, content) => {
  expect(readSettings(join(checkout, path)), 'Run `npm run packages:update`').toEqual(content);
});

// Where a range misses the workspace's version, npm silently takes the name from the registry.
it('meets every range on a package of ours from the workspace', () => {
  const ranges = internalRanges(checkout);
  expect(ranges).not.toEqual([]);
  expect(ranges.filter(({ met, name }) => !met || name === 'maskline')).toEqual([]);
});

describe('the lockfile', () => {
  const { packages } = JSON.parse(readFileSync(join(checkout, 'package-lock.json'), 'utf8'));
  const entries = Object.entries<{ resolved?: string; link?: boolean }>(packages);

  it('names no registry', () => {
    expect(entries.filter(([, { resolved }]) => resolved?.includes('://'))).toEqual([]);
  });

  it('links every package of ours', () => {
    const ours = entries.filter(([path]) => /node_modules\/(maskline|@maskline\/[^/]+)$/.test(path));
    expect(ours.map(([, { link }]) => link)).toEqual(names.map(() => true));
  });
});

it.each(workspaces())('gives $path the licence and the version of the root', ({ folder, manifest }) => {
  expect(readFileSync(join(folder, 'LICENSE'), 'utf8')).toBe(readFileSync(join(checkout, 'LICENSE'), 'utf8'));
  expect(manifest).toMatchObject({ version: root.version, license: root.license, engines: root.engines });
});
