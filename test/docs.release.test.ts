import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { encodeImage, render, sampleFromBytes } from '@maskline/pixels';
import ts from 'typescript';
import { beforeAll, describe, expect, it } from 'vitest';
import { venvPython } from '../scripts/python-env.js';
import { startViewer } from '../apps/cli/test/support/start-viewer.js';
import { checkout } from '../scripts/workspaces.js';
import { SHORT_RUNS } from './support/python.js';
import { npxMaskline, run, runWith } from './support/release/commands.js';
import { type CodeBlock, codeBlocks, commandsOf, fileNamedBy } from './support/release/markdown.js';
import { projectWith, scratchFolder, sourceFiles, tarballsOf } from './support/release/projects.js';

const PAGE = /^((packages|apps)\/[^/]+\/)?README\.md$|^docs\/[^/]+\.md$/;
const EXTENSIONS: Record<string, string> = { ts: 'ts', js: 'js', python: 'py' };

const masklineCommands = (block: CodeBlock) =>
  block.language === 'sh' ? commandsOf(block).filter((line) => line.startsWith('npx maskline')) : [];

const canRun = (block: CodeBlock) =>
  !block.fragment && (block.language in EXTENSIONS || masklineCommands(block).length > 0);

const pages = (await sourceFiles(checkout))
  .filter((page) => PAGE.test(page))
  .map((page) => ({ page, blocks: codeBlocks(readFileSync(join(checkout, page), 'utf8')).filter(canRun) }));

let project: string;
const folderOf = (page: string) => join(project, 'pages', page.replaceAll('/', '_'));
const ownFile = ({ line, language }: CodeBlock) => `line_${line}.${EXTENSIONS[language]}`;

async function writeDemo(): Promise<string> {
  const demo = scratchFolder('demo');
  await npxMaskline(project, 'demo', '--out', demo);
  const first = readFileSync(join(demo, 'images', readdirSync(join(demo, 'images'))[0]));
  const photo = await encodeImage(await render(await sampleFromBytes(first)), { format: 'jpeg' });
  writeFileSync(join(demo, 'photo.jpg'), photo);
  return demo;
}

beforeAll(async () => {
  project = await projectWith(...tarballsOf());
  mkdirSync(join(project, 'node_modules/@types'), { recursive: true });
  for (const name of ['@types/node', 'onnxruntime-web']) {
    symlinkSync(join(checkout, 'node_modules', name), join(project, 'node_modules', name));
  }
  const demo = await writeDemo();
  for (const { page, blocks } of pages) {
    cpSync(demo, folderOf(page), { recursive: true });
    for (const block of blocks.filter(({ language }) => language in EXTENSIONS)) {
      // Blank lines in front make a message's line number the page's.
      writeFileSync(join(folderOf(page), ownFile(block)), '\n'.repeat(block.line) + block.code);
      const name = fileNamedBy(block);
      if (name) writeFileSync(join(folderOf(page), name), block.code);
    }
  }
});

it('type-checks the TypeScript in the docs', async () => {
  const compilerOptions = {
    ...{ target: 'ES2023', module: 'NodeNext', moduleDetection: 'force', types: ['node'], strict: true },
    ...{ noEmit: true, allowJs: true, allowImportingTsExtensions: true },
    // What Node needs in order to run a block by stripping its types.
    ...{ erasableSyntaxOnly: true, verbatimModuleSyntax: true },
    skipLibCheck: true,
  };
  writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions, include: ['pages/*/line_*.ts'] }));
  expect(await run(project, 'node', join(checkout, 'node_modules/typescript/bin/tsc'))).toBe('');
});

function stripTypes(code: string): string {
  const [target, module] = [ts.ScriptTarget.ES2023, ts.ModuleKind.ESNext];
  const compilerOptions = { target, module, verbatimModuleSyntax: true, rewriteRelativeImportExtensions: true };
  return ts.transpileModule(code, { compilerOptions }).outputText;
}

async function runBlock(folder: string, block: CodeBlock): Promise<void> {
  const name = fileNamedBy(block) ?? ownFile(block);
  if (block.language === 'sh') {
    for (const line of masklineCommands(block)) await runWith({ npm_config_offline: 'true' }, folder, 'sh', '-c', line);
  } else if (block.language === 'python') {
    writeFileSync(join(folder, name), block.code);
    const PYTHONPATH = [join(checkout, 'apps/python/src'), SHORT_RUNS].join(delimiter);
    await runWith({ PYTHONPATH }, folder, venvPython(), name);
  } else {
    // A file that the page calls JavaScript must run as it is written.
    const script = name.replace(/ts$/, 'js');
    writeFileSync(join(folder, script), script === name ? block.code : stripTypes(block.code));
    await run(folder, 'node', script);
  }
}

describe.each(pages.filter(({ blocks }) => blocks.length > 0))('$page', ({ page, blocks }) => {
  it.each(blocks)('runs the block at line $line', async (block) => {
    await expect(runBlock(folderOf(page), block)).resolves.toBeUndefined();
  });
});

it.each(pages.filter(({ page }) => page.startsWith('packages/')))('has an example in $page', ({ blocks }) => {
  expect(blocks.map(({ language }) => language)).toContain('ts');
});

// Its blocks are fragments, since it runs until it is stopped.
it('serves the viewer on the demo from the installed packages', async () => {
  const { address, stop } = await startViewer([], {
    launcher: join(project, 'node_modules/maskline/bin/maskline.cjs'),
    cwd: project,
  });
  try {
    const read = async (path: string) => (await fetch(new URL(path, address))).text();
    const [, script] = /<script.* src="(.+?)"/.exec(await read('/'))!;
    expect(await read(script)).toContain('api/about');
    expect(JSON.parse(await read('api/about'))).toMatchObject({ title: 'The demo', images: 24 });
    expect(JSON.parse(await read('api/source?image=0&side=64')).picture).toMatch(/^data:image\/jpeg/);
  } finally {
    await stop();
  }
});
