import { readFileSync } from 'node:fs';
import { build } from 'esbuild';
import { publint } from 'publint';
import { formatMessage } from 'publint/utils';
import { beforeAll, describe, expect, inject, it } from 'vitest';
import { checkout, workspaces } from '../scripts/workspaces.js';
import { batchHashes } from './support/release/batches.js';
import { chromium, runInChromium } from './support/release/chromium.js';
import { runModule } from './support/release/commands.js';
import { lockedPackages, projectWith, tarballsOf } from './support/release/projects.js';

const installed = (project: string) => lockedPackages(project).map(({ name }) => name);

describe.each(workspaces().map(({ manifest }) => manifest.name))('the tarball of %s', (name) => {
  const { file, contents } = inject('tarballs')[name];

  it('passes publint', async () => {
    const tarball = new Uint8Array(readFileSync(file)).buffer;
    const { messages, pkg } = await publint({ pack: { tarball }, level: 'warning' });
    expect(messages.map((message) => formatMessage(message, pkg))).toEqual([]);
  });

  it('holds the build, a README and the licence', () => {
    const others = contents.filter((path) => !/^(dist|bin)\//.test(path));
    expect(others.sort()).toEqual(['LICENSE', 'README.md', 'package.json']);
    expect(contents.filter((path) => path.endsWith('.tsbuildinfo'))).toEqual([]);
  });
});

it('installs and runs masks alone', async () => {
  const project = await projectWith(...tarballsOf(['@maskline/masks']));
  expect(installed(project)).toEqual(['@maskline/masks']);
  const code = `import { fillPolygons, runsArea } from '@maskline/masks';
    console.log(runsArea(fillPolygons([[1, 1, 4, 1, 4, 3, 1, 3]], { width: 8, height: 8 })));`;
  expect(await runModule(project, code)).toBe('6\n');
});

it('stops an install that would take one of our packages from a registry', async () => {
  await expect(projectWith(...tarballsOf(['@maskline/core']))).rejects.toThrow('asked a registry for @maskline/masks');
});

describe('core with rle-io and crop-jitter', () => {
  const names = ['@maskline/core', '@maskline/crop-jitter', '@maskline/masks', '@maskline/rle-io'];
  const job = `import { createSample, seeded } from '@maskline/core';
    import { crop, flip } from '@maskline/crop-jitter';
    import { readAnnotations, writeAnnotations } from '@maskline/rle-io';
    import { of } from 'rxjs';

    const picture = { kind: 'raw', width: 8, height: 8, data: new Uint8Array(192) };
    const annotation = { id: 1, category_id: 5, segmentation: [[1, 1, 4, 1, 4, 3, 1, 3]] };
    of(createSample({ picture }))
      .pipe(
        seeded(1),
        readAnnotations(() => [annotation], { categories: [{ id: 5 }] }),
        flip({ probability: 1 }),
        crop({ size: 6, left: 0, top: 0 }),
        writeAnnotations({ form: 'rle' }),
      )
      .subscribe(({ annotations }) => console.log(JSON.stringify(annotations)));`;
  // The flip takes columns 1 to 3 to columns 4 to 6, and the crop cuts the last.
  const expected = [{ bbox: [4, 1, 2, 2], area: 4, segmentation: { size: [6, 6], counts: [25, 2, 4, 2, 3] } }];
  let project: string;
  beforeAll(async () => {
    project = await projectWith(...tarballsOf(names));
  });

  it('installs no sharp, and runs in Node', async () => {
    expect(installed(project)).toEqual([...names, 'leven', 'rxjs', 'tslib']);
    expect(JSON.parse(await runModule(project, job))).toMatchObject(expected);
  });

  it('runs as a bundle in Chromium', async ({ skip }) => {
    skip(!chromium && !process.env.CI, 'needs chromium on the PATH, or MASKLINE_CHROMIUM');
    const stdin = { contents: job, resolveDir: project };
    const { outputFiles } = await build({ stdin, bundle: true, platform: 'browser', write: false });
    expect(JSON.parse(await runInChromium(outputFiles[0].text))).toMatchObject(expected);
  });
});

it("runs the app with workers, and makes the checkout's batches", async () => {
  const project = await projectWith(...tarballsOf());
  const hashes = await batchHashes(project, '--workers', '2');
  expect(hashes).toHaveLength(2);
  expect(hashes).toEqual(await batchHashes(checkout, '--workers', '0'));
});
