import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inc, satisfies } from 'semver';
import { beforeAll, describe, expect, it } from 'vitest';
import { checkout, readManifest, workspaces } from '../scripts/workspaces.js';
import { internalRanges } from './support/internal-ranges.js';
import { run } from './support/release/commands.js';
import { freshClone, isOurs, lockedPackages } from './support/release/projects.js';

describe('a fresh clone', () => {
  let clone: string;
  let printed: string;
  beforeAll(async () => {
    clone = await freshClone();
    // The install from git is the test that builds from nothing.
    await run(checkout, 'node', 'scripts/copy-build.js', clone);
    printed = await run(clone, 'npm', 'start', '--silent', '--', '--max-batches', '1', '--json');
  });

  it('installs, builds and runs with npm start, and leaves stdout to the job', async () => {
    expect(JSON.parse(printed)).toMatchObject({ batches: 1, samples: 8 });
    expect(await run(clone, 'git', 'status', '--porcelain')).toBe('');
  });

  it('would check again what uses an edited plugin, and nothing else', async () => {
    const hashes = async () => {
      const { tasks } = JSON.parse(
        await run(clone, 'sh', '-c', 'node scripts/check.js --dry=json 2>&1 | sed -n "/^{/,$ p"'),
      );
      return tasks.filter(({ task }) => /^(test|lint)/.test(task)).map(({ taskId, hash }) => `${taskId} ${hash}`);
    };
    const before = await hashes();
    appendFileSync(join(clone, 'packages/mix/src/index.ts'), 'void 0;\n');
    await run(clone, 'npm', 'run', 'build');
    const changed = (await hashes()).filter((task) => !before.includes(task)).map((task) => task.split(' ')[0]);
    const dependents = ['@maskline/recipes#test', 'maskline#test', '//#test:root'];
    expect(changed).toEqual(expect.arrayContaining(['@maskline/mix#lint', '@maskline/mix#test', ...dependents]));
    for (const task of ['@maskline/core#test', '@maskline/datasets#test', 'maskline#lint']) {
      expect(changed).not.toContain(task);
    }
  });

  it('packs every package with npm run tarballs', async () => {
    await run(clone, 'npm', 'run', 'tarballs');
    expect(readdirSync(join(clone, 'tarballs'))).toHaveLength(workspaces().length);
  });

  it('stops at a type error, and packs nothing of a source that was deleted', async () => {
    const source = join(clone, 'apps/cli/src/mistyped.ts');
    writeFileSync(source, "export const count: number = 'one';\n");
    await expect(run(clone, 'npm', 'start')).rejects.toThrow('TS2322');
    expect(existsSync(join(clone, 'apps/cli/dist/mistyped.js'))).toBe(true);

    rmSync(source);
    const listing = await run(clone, 'npm', 'pack', '--dry-run', '--json', '--workspace', 'apps/cli');
    expect(listing).toContain('dist/index.js');
    expect(listing).not.toContain('mistyped');
  });

  // The first minor release is the hard one: under 1.0, it leaves every caret range.
  it('rehearses two minor releases of core, with no major bump and no broken range', async () => {
    for (const summary of ['Add one thing.', 'Add another.']) {
      const before = readManifest(clone).version;
      const version = inc(before, 'minor');
      writeFileSync(join(clone, '.changeset/rehearsal.md'), `---\n'@maskline/core': minor\n---\n\n${summary}\n`);
      await run(clone, 'npm', 'run', 'release:version');

      const versions = [clone, ...workspaces(clone).map(({ folder }) => folder)].map((at) => readManifest(at).version);
      expect(new Set(versions)).toEqual(new Set([version]));
      expect(internalRanges(clone).filter(({ met, range }) => !met || satisfies(before, range))).toEqual([]);
      expect(lockedPackages(clone).filter(({ name, link }) => isOurs(name) && !link)).toEqual([]);
      expect(readFileSync(join(clone, 'packages/core/CHANGELOG.md'), 'utf8')).toContain(summary);
      expect(readFileSync(join(clone, 'apps/python/pyproject.toml'), 'utf8')).toContain(`version = "${version}"`);
    }
    // `npm ci` refuses a lockfile that is out of step with the manifests.
    await run(clone, 'npm', 'ci', '--dry-run', '--ignore-scripts', '--offline');
  });
});
