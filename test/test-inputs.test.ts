import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, it } from 'vitest';
import { scratchFolder } from '../apps/cli/test/support/cli.js';
import { testInputs } from '../scripts/test-inputs.js';

const at = scratchFolder();

it("finds all that a package's unit tests name outside it, also through their helpers", () => {
  const files = {
    'packages/a/test/a.test.ts': [
      "import '@maskline/imported/engine';",
      "import '../../../test/helper.js';",
      "import '../../b/dist/inner.js';",
      "new URL('../../../docs/a.md', import.meta.url);",
      'new URL(`../../../test/fixtures/${name}.json`, import.meta.url);',
      "new URL('fixtures/own.json', '../../../../outside');",
      "drawn('..');",
    ].join('\n'),
    'packages/a/test/support/pipeline.js': "await import('@maskline/in-a-worker');",
    'packages/a/test/a.peers.test.ts': "import '@maskline/for-peers';",
    'packages/b/package.json': '{ "name": "@maskline/b" }',
    'test/helper.ts': "import '@maskline/by-helper'; import './deeper.js';",
    'test/deeper.ts': "import 'maskline';",
    'test/fixtures/x.json': '',
    'docs/a.md': '',
    'docs/other.md': '',
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), text);
  }
  const { names, paths } = testInputs(at('packages/a'), at());
  const scoped = ['b', 'by-helper', 'imported', 'in-a-worker'].map((name) => `@maskline/${name}`);
  expect([...names].sort()).toEqual([...scoped, 'maskline']);
  expect(paths).toEqual(['docs/a.md', 'test/deeper.ts', 'test/fixtures/**', 'test/helper.ts']);
});
