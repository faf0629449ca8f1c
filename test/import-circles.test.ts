import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { checkout } from '../scripts/workspaces.js';
import { circlesOf, pythonGraph, typescriptGraph } from './support/import-graph.js';

it.each([
  ['TypeScript', typescriptGraph, 'packages/mix/src/mixup.ts', 'packages/core/src/plugin/index.ts'],
  ['Python', pythonGraph, 'apps/python/src/maskline/_batch.py', 'apps/python/src/maskline/_adapters.py'],
])('has no circle of imports in %s', (_, graphOf, file, imported) => {
  const graph = graphOf(checkout);
  expect(graph.get(file)).toContain(imported);
  expect(circlesOf(graph)).toEqual([]);
});

it('finds circles through types, packages and functions', () => {
  const root = mkdtempSync(join(tmpdir(), 'maskline-circles-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const manifest = (name: string) => JSON.stringify({ name, exports: { './x': { types: './dist/x.d.ts' } } });
  const files = {
    'packages/a/package.json': manifest('a'),
    'packages/a/src/x.ts': "export type { B } from 'b/x';",
    'packages/b/package.json': manifest('b'),
    'packages/b/src/x.ts': "import type { B } from './y.js';",
    'packages/b/src/y.ts': "const load = () => import('a/x');",
    'apps/python/src/m/a.py': 'if TYPE_CHECKING:\n    from .b import B',
    'apps/python/src/m/b.py': '"""\nfrom .a import A\n"""\ndef f():\n    from . import (\n        c as d,\n    )',
    'apps/python/src/m/c.py': 'import os, m.a',
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  expect(circlesOf(typescriptGraph(root))).toEqual([
    'packages/a/src/x.ts > packages/b/src/x.ts > packages/b/src/y.ts > packages/a/src/x.ts',
  ]);
  expect(circlesOf(pythonGraph(root))).toEqual([[...'abca'].map((name) => `apps/python/src/m/${name}.py`).join(' > ')]);
});
