import { fileURLToPath } from 'node:url';
import ts from 'typescript';
import { expect, it } from 'vitest';

const TYPED = `createLoader<RecipeOptions<'lsj'>, CollatorOptions>`;

/** Each call, and what its error says, if it has one. */
const CALLS = [
  [`${TYPED}({ ...rest, options: { size: 64 }, collate: { masks: 'rle' } })`],
  [`createLoader({ ...rest, options: { sise: 'any' }, collate: { mask: 1 } })`],
  [`createLoader({ ...rest, options: {} as RecipeOptions<'lsj'>, collate: {} as CollatorOptions })`],
  [`${TYPED}({ ...rest, options: { sise: 64 } })`, `'sise' does not exist`],
  [`${TYPED}({ ...rest, options: { size: '64' } })`, `'string' is not assignable`],
  [`${TYPED}({ ...rest, collate: { mask: 'rle' } })`, `'mask' does not exist`],
  [`${TYPED}({ ...rest, collate: { masks: 'runs' } })`, `'"runs"' is not assignable`],
];

const HEAD = `import type { CollatorOptions } from '@maskline/collate'; import { createLoader } from '@maskline/loader'; \
import type { RecipeOptions } from '@maskline/recipes'; const rest = { dataset: {} as never, pipeline: '', batchSize: 1 };`;

it("createLoader's types refuse wrong options only where they are named", () => {
  const file = fileURLToPath(new URL('./calls.ts', import.meta.url)).replaceAll('\\', '/');
  const text = [HEAD, ...CALLS.map(([call]) => `${call};`)].join('\n');
  const options = { module: ts.ModuleKind.NodeNext, strict: true, types: [], lib: ['lib.es5.d.ts'] };
  const host = { ...ts.createCompilerHost(options), jsDocParsingMode: ts.JSDocParsingMode.ParseNone };
  const read = host.getSourceFile;
  // RxJS's declarations are most of the work, and no option's type needs them.
  host.getSourceFile = (name, version) =>
    name === file || name.includes('/rxjs/')
      ? ts.createSourceFile(name, name === file ? text : '', version)
      : read(name, version);
  const program = ts.createProgram([file], options, host);
  const source = program.getSourceFile(file)!;
  const errors = program.getSemanticDiagnostics(source).map(({ start, messageText }) => ({
    line: source.getLineAndCharacterOfPosition(start!).line,
    message: ts.flattenDiagnosticMessageText(messageText, ' '),
  }));
  const expected = CALLS.flatMap(([, said], index) =>
    said ? [{ line: index + 1, message: expect.stringContaining(said) }] : [],
  );
  expect(errors).toEqual(expected);
});
