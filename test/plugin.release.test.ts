import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { publint } from 'publint';
import { beforeAll, describe, expect, it } from 'vitest';
import { checkout } from '../scripts/workspaces.js';
import { batchHashes } from './support/release/batches.js';
import { runWith } from './support/release/commands.js';
import { codeBlocks, commandsOf } from './support/release/markdown.js';
import { install, lockedPackages, projectWith, scratchFolder } from './support/release/projects.js';
import { sourceFiles, tarballsOf } from './support/release/projects.js';

const example = join(checkout, 'examples/plugin');
const guide = readFileSync(join(checkout, 'docs/writing-a-plugin.md'), 'utf8');
const blocks = codeBlocks(guide);
// Each file is introduced by its name, on a line of its own.
const names = [...guide.matchAll(/^`(\S+)`:$/gm)].map(([, name]) => name);
const files = blocks.filter(({ language }) => language !== 'sh').map(({ code }, index) => [names[index], code]);

it("shows the example's files in the guide, and no other code", async () => {
  const real = (await sourceFiles(example)).map((path) => [path, readFileSync(join(example, path), 'utf8')]);
  expect(Object.fromEntries(files)).toEqual(Object.fromEntries(real));
});

describe('following the guide in an empty folder', () => {
  const [packing, installing, ...commands] = blocks.filter(({ language }) => language === 'sh').flatMap(commandsOf);
  const printed: Record<string, string> = {};
  let plugin: string;

  beforeAll(async () => {
    plugin = join(scratchFolder('guide'), 'plugin');
    for (const [path, code] of files) {
      mkdirSync(dirname(join(plugin, path)), { recursive: true });
      writeFileSync(join(plugin, path), code);
    }
    // The tarballs are packed already, and `install` guards the registry. The other commands run as written.
    expect(packing).toBe('npm --prefix ../maskline run tarballs');
    expect(installing).toBe('npm install --save-dev ../maskline/tarballs/*.tgz');
    await install(plugin, '--save-dev', ...tarballsOf());
    for (const line of commands)
      printed[line] = await runWith({ npm_config_offline: 'true' }, plugin, 'sh', '-c', line);
  });

  it('builds the plugin and passes its tests', () => {
    expect(printed['npm test']).toMatch(/ pass 4\n.* fail 0\n/);
  });

  it('packs a plugin that another project runs in workers', async () => {
    const packed = join(plugin, printed['npm pack'].trim().split('\n').at(-1)!);
    const tarball = new Uint8Array(readFileSync(packed)).buffer;
    expect((await publint({ pack: { tarball }, level: 'warning' })).messages).toEqual([]);
    expect(lockedPackages(await projectWith(packed))).toHaveLength(1);

    const user = await projectWith(packed, ...tarballsOf());
    copyFileSync(join(plugin, 'pipeline.js'), join(user, 'pipeline.js'));
    const hashes = (...flags: string[]) => batchHashes(user, '--pipeline', 'pipeline.js', ...flags);
    const inWorkers = await hashes('--workers', '2');
    expect(inWorkers).toHaveLength(2);
    expect(inWorkers).toEqual(await hashes('--workers', '0'));
    expect(inWorkers).not.toEqual(await hashes('--workers', '2', '--set', 'levels=0'));
  });
});
