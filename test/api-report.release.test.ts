import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { apiReport, describePython, REPORT_FOLDER, reportName } from '../scripts/api-report.js';
import { venvPython } from '../scripts/python-env.js';
import { checkout, entryPoints } from '../scripts/workspaces.js';
import { run } from './support/release/commands.js';
import { scratchFolder } from './support/release/projects.js';

const ADVICE = 'The public API has changed. If that breaks no user, run `npm run api:update` and commit api/';
const report = await apiReport();

it('has a report for each entry point, and no other', () => {
  expect(readdirSync(REPORT_FOLDER).sort(), ADVICE).toEqual(Object.keys(report).sort());
});

it.each(Object.keys(report))('matches api/%s', (name) => {
  expect(report[name], ADVICE).toBe(readFileSync(join(REPORT_FOLDER, name), 'utf8'));
});

it.each(entryPoints())('names all that Node finds in $specifier', async ({ specifier }) => {
  const text = report[`${reportName(specifier)}.txt`];
  const declared = [...text.matchAll(/^(?:export (?:abstract )?\w+|\/\/ Exported as) (\w+)/gm)].map(([, name]) => name);
  expect(declared).toEqual(expect.arrayContaining(Object.keys(await import(specifier))));
});

it('names all that Python finds in the client', async () => {
  const code = `import maskline
for name in maskline.__all__:
    value = getattr(maskline, name)
    members = [*vars(value), *getattr(value, "__annotations__", [])] if isinstance(value, type) else []
    print(name, *[member for member in members if not member.startswith("_")])`;
  const found = await run(join(checkout, 'apps/python/src'), venvPython(), '-c', code);
  expect(report['python.txt'].match(/\w+/g)).toEqual(expect.arrayContaining(found.trim().split(/\s+/)));
});

it("follows a Python package's modules and imports, and leaves out what is private", () => {
  const folder = join(scratchFolder('python'), 'toy');
  mkdirSync(folder);
  const files = {
    '__init__.py': 'from ._a import Old as New\n__all__ = ["New"]',
    '_a.py': 'Size = int\nclass Old:\n def _hide(self): self.a, self._b = 1, 2\n def show(self, size: Size): pass',
    'steps.py': '__all__ = ["flip"]\ndef flip(*, chance): pass\ndef helper(): pass',
  };
  for (const [name, code] of Object.entries(files)) writeFileSync(join(folder, name), code);
  expect(describePython(folder).split('\n\n')).toEqual([
    '# import toy',
    '# Exported as New:\nclass Old:\n    a\n    def show(self, size: Size): ...',
    '# Not exported:\nSize = int',
    '# import toy.steps',
    'def flip(*, chance): ...',
  ]);
  writeFileSync(join(folder, 'unlisted.py'), 'def flip(): pass');
  expect(() => describePython(folder)).toThrow('unlisted.py needs `__all__`');
});
