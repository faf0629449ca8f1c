// Writes api/: what each entry point exports, with its full types; the command line's flags; and Python's names.
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import ts from 'typescript';
import { systemPython } from './python-env.js';
import { checkout, entryPoints } from './workspaces.js';

export const REPORT_FOLDER = join(checkout, 'api');

/**
 * An entry point's exports, then the package's other declarations that their types mention, which bind us as much.
 * @param {ts.Program} program
 * @param {{ folder: string, types: string }} entry
 */
function describeEntry(program, { folder, types }) {
  const checker = program.getTypeChecker();
  const printer = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed });
  /** @param {ts.Symbol} symbol */
  const original = (symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
  /** @param {ts.Symbol} symbol */
  const statementsOf = (symbol) =>
    (symbol.declarations ?? [])
      .map((node) => (ts.isVariableDeclaration(node) ? node.parent.parent : node))
      .filter((node) => node.parent && ts.isSourceFile(node.parent));
  /** @param {ts.Node} node */
  const isOwn = (node) => join(node.getSourceFile().fileName).startsWith(join(folder, 'dist'));
  /** @param {ts.Node} node */
  const print = (node) =>
    printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile()).replace(/^(export )?(declare )?/, '');

  const source = program.getSourceFile(types);
  const module = source && checker.getSymbolAtLocation(source);
  if (!module) throw new Error(`${types} is missing: run \`npm run build\``);
  const exported = checker.getExportsOfModule(module);
  const reached = new Set(exported.map(original));
  /** @param {ts.Node} node */
  const follow = (node) => {
    const symbol = ts.isIdentifier(node) && checker.getSymbolAtLocation(node);
    if (symbol && statementsOf(original(symbol)).some(isOwn)) reached.add(original(symbol));
    ts.forEachChild(node, follow);
  };
  // A set's iterator also visits what is added meanwhile.
  for (const symbol of reached) statementsOf(symbol).forEach(follow);

  /** @type {(symbols: ts.Symbol[], prefix: string) => string[]} */
  const list = (symbols, prefix) =>
    symbols
      .toSorted((a, b) => a.name.localeCompare(b.name, 'en'))
      .flatMap((symbol) => [
        ...(symbol.name === original(symbol).name ? [] : [`// Exported as ${symbol.name}:`]),
        ...statementsOf(original(symbol)).map((node) => prefix + print(node)),
      ]);
  const mentioned = [...reached].filter((symbol) => !exported.map(original).includes(symbol));
  return [...list(exported, 'export '), ...list(mentioned, '/* not exported */ ')];
}

async function describeCommandLine() {
  const { createProgram } = await import(pathToFileURL(join(checkout, 'apps/cli/dist/program.js')).href);
  /** @type {import('commander').Command[]} */
  const commands = [...createProgram().commands].sort((a, b) => a.name().localeCompare(b.name(), 'en'));
  return commands.map((command) => {
    const options = command.options.map(({ flags, mandatory, argChoices, defaultValue }) => {
      const notes = [
        mandatory && 'required',
        argChoices?.join('|'),
        defaultValue !== undefined && `default ${JSON.stringify(defaultValue)}`,
      ];
      return [`  ${flags}`, ...notes.filter(Boolean)].join(', ');
    });
    return [`maskline ${command.name()} ${command.usage()}`, ...options.sort()].join('\n');
  });
}

/** @param {string} folder A Python package's. */
export function describePython(folder) {
  const args = ['-X', 'utf8', join(checkout, 'scripts/python_api.py'), folder];
  return execFileSync(systemPython, args, { encoding: 'utf8', stdio: 'pipe' }).replaceAll('\r', '').trimEnd();
}

/** @param {string} specifier */
export const reportName = (specifier) => specifier.replace('@maskline/', '').replaceAll('/', '-');

/** The text of each file in api/, by name, from the current build. */
export async function apiReport() {
  const entries = entryPoints();
  const program = ts.createProgram(
    entries.map(({ types }) => types),
    { module: ts.ModuleKind.NodeNext, types: [] },
  );
  const sections = [
    ...entries.map((entry) => ({ name: reportName(entry.specifier), parts: describeEntry(program, entry) })),
    { name: 'command-line', parts: await describeCommandLine() },
    { name: 'python', parts: [describePython(join(checkout, 'apps/python/src/maskline'))] },
  ];
  return Object.fromEntries(sections.map(({ name, parts }) => [`${name}.txt`, `${parts.join('\n\n')}\n`]));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const report = await apiReport();
  rmSync(REPORT_FOLDER, { recursive: true, force: true });
  mkdirSync(REPORT_FOLDER);
  for (const [name, text] of Object.entries(report)) writeFileSync(join(REPORT_FOLDER, name), text);
}
