import { readdirSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, inject, it } from 'vitest';
import { checkout, entryPoints, workspaces } from '../scripts/workspaces.js';
import { batchHashes } from './support/release/batches.js';
import { runModule } from './support/release/commands.js';
import { freshClone, isOurs, lockedPackages, projectWith } from './support/release/projects.js';

describe('npm install git+file://checkout', () => {
  const names: string[] = workspaces().map(({ manifest }) => manifest.name);
  let project: string;
  beforeAll(async () => {
    project = await projectWith(`git+${pathToFileURL(await freshClone()).href}`);
  });

  it('links each package once, to the build that came from git', () => {
    const ours = lockedPackages(project).filter(({ name }) => isOurs(name));
    expect(ours.map(({ name }) => name).sort()).toEqual(names.toSorted());
    for (const { path, manifest } of workspaces()) {
      const folder = realpathSync(join(project, 'node_modules', manifest.name));
      expect(folder).toBe(join(project, 'node_modules/maskline-monorepo', path));
      const built = inject('tarballs')[manifest.name].contents.filter((file) => file.startsWith('dist/'));
      expect(readdirSync(folder, { recursive: true })).toEqual(expect.arrayContaining(built));
    }
  });

  it('can import every entry point', async () => {
    const specifiers = entryPoints().map(({ specifier }) => specifier);
    const code = `for (const name of ${JSON.stringify(specifiers)}) {
      if (Object.keys(await import(name)).length > 0) console.log(name);
    }`;
    expect((await runModule(project, code)).trim().split('\n')).toEqual(specifiers);
  });

  it("gives an npx maskline that runs the project's pipeline file in workers", async () => {
    const pipeline = `import { collator } from '@maskline/collate';
      import { flip } from '@maskline/crop-jitter';
      import { pipe } from 'rxjs';
      export default { transforms: pipe(flip()), collate: collator({ masks: 'dense' }) };`;
    const file = join(project, 'pipeline.js');
    writeFileSync(file, pipeline);
    const hashes = await batchHashes(project, '--pipeline', file, '--workers', '2');
    expect(hashes).toHaveLength(2);
    expect(hashes).toEqual(await batchHashes(checkout, '--pipeline', file, '--workers', '0'));
  });
});
