import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { packTarballs } from '../scripts/tarballs.js';
import { checkout, workspaces } from '../scripts/workspaces.js';
import { run, runModule } from './support/release/commands.js';
import { isOurs, projectWith, scratchFolder } from './support/release/projects.js';

const readme = readFileSync(join(checkout, 'README.md'), 'utf8');
const manifests = new Map(workspaces().map(({ manifest }) => [manifest.name, manifest]));
const short = (name: string) => name.replace('@maskline/', '');

/** Some packages, and all that they need, ours or not. */
function withNeeds(...names: string[]): string[] {
  const needed = new Set(names);
  for (const name of needed) {
    const { dependencies, peerDependencies, peerDependenciesMeta } = manifests.get(name) ?? {};
    for (const other of Object.keys({ ...dependencies, ...peerDependencies })) {
      if (!peerDependenciesMeta?.[other]?.optional) needed.add(other);
    }
  }
  return [...needed];
}

it('lists in the README what each package needs', () => {
  const rows = readme.split('Also needs')[1].split('\n\n')[0].split('\n').slice(2);
  const namesIn = (cell: string) => [...cell.matchAll(/`(.+?)`/g)].map(([, name]) => name);
  const listed = rows.flatMap((row) => {
    const [, packages, needs] = row.split('|');
    return namesIn(packages).map((name) => [
      name,
      needs.includes('all the others') ? expect.any(Array) : namesIn(needs).sort(),
    ]);
  });
  const real = [...manifests.keys()].map((name) => [
    short(name),
    withNeeds(name).slice(1).filter(isOurs).map(short).sort(),
  ]);
  expect(Object.fromEntries(real)).toEqual(Object.fromEntries(listed));
});

describe("the README's install from tarballs", () => {
  const [, pattern] = /^npm install rxjs (.*)$/m.exec(readme)!;
  const needed = withNeeds('@maskline/crop-jitter', '@maskline/rle-io');
  let files: string[];
  beforeAll(async () => {
    const folder = scratchFolder('tarballs');
    packTarballs(folder, needed);
    files = (await run(folder, 'bash', '-c', `ls ${pattern.replace('/path/to/clone/tarballs', '"$PWD"')}`))
      .trim()
      .split('\n');
  });

  async function expectInstalled(project: string) {
    expect(readdirSync(join(project, 'node_modules/@maskline'))).toEqual(needed.filter(isOurs).map(short).sort());
    const code = `import { flip } from '@maskline/crop-jitter';
      import { writeSegmentation } from '@maskline/rle-io';
      const { counts } = writeSegmentation([[0, 0, 1, 0, 1, 2, 0, 2]], { width: 2, height: 2 }, 'rle');
      console.log(typeof flip(), counts.join());`;
    expect(await runModule(project, code)).toBe('function 0,2,2\n');
  }

  it('works with npm', async () => {
    await expectInstalled(await projectWith('rxjs', ...files));
  });

  it('works with pnpm', async () => {
    expect(readme).toContain(`pnpm add rxjs ${pattern}\n`);
    // Offline and with an empty store, so the packages of others are linked from the checkout.
    const outside = needed.filter((name) => !isOurs(name));
    const links = Object.fromEntries(outside.map((name) => [name, `link:${join(checkout, 'node_modules', name)}`]));
    const project = scratchFolder('project');
    const manifest = { private: true, dependencies: { rxjs: links.rxjs }, pnpm: { overrides: links } };
    writeFileSync(join(project, 'package.json'), JSON.stringify(manifest));
    const pnpm = join(checkout, 'node_modules/pnpm/bin/pnpm.cjs');
    await run(project, 'node', pnpm, 'add', '--offline', '--store-dir=.store', '--cache-dir=.cache', ...files);
    await expectInstalled(project);
  });
});
