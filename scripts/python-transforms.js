// Writes `maskline.transforms`: a Python function for each built-in step, from its option types and doc comments.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import ts from 'typescript';
import { pythonType, pythonWords, snakeCase } from './python-types.js';
import { checkout, readManifest } from './workspaces.js';

export const TRANSFORMS_FILE = join(checkout, 'apps/python/src/maskline/transforms.py');

const RECIPES = join(checkout, 'packages/recipes');
const WIDTH = 120;
/** Options that may be given without their name, where they are required. */
const POSITIONAL = ['steps', 'size'];

const HEAD = `# Written by \`npm run api:update\` from the TypeScript option types. Edit those, not this.
"""The built-in steps, for \`Loader(transforms=[...])\`. Each function gives a plain dict, which the loader checks.

An option that is None takes its default. A \`Range\` is (low, high), and is drawn from for each sample. A \`Size\` is one
side or {"width": ..., "height": ...}. A \`Color\` is one level or (red, green, blue), from 0 to 255.
The constants are statistics, as in \`normalize(**IMAGENET)\`.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Literal

from ._albumentations import from_albumentations
from ._python_step import python
from ._steps import Color, Range, Size, Statistics, Step, step`;

/** Written by hand, and exported from here. */
const OTHER_NAMES = ['Step', 'from_albumentations', 'python'];

/** @typedef {{ name: string, type: string, required: boolean, comment: string }} Option */
/** @typedef {{ name: string, comment: string, options: Option[] }} BuiltIn */

/** @param {string} path From the checkout. */
const importBuilt = (path) => import(pathToFileURL(join(checkout, path)).href);

/** The exports of the plugins that `recipes` knows, and of its combinators, by name. */
function readDeclarations() {
  const plugins = Object.keys(readManifest(RECIPES).dependencies).filter((name) => name.startsWith('@maskline/'));
  const files = [
    ...plugins.map((name) => join(checkout, name.replace('@maskline', 'packages'), 'dist/index.d.ts')),
    join(RECIPES, 'dist/steps/combinators.d.ts'),
  ];
  const program = ts.createProgram(files, { module: ts.ModuleKind.NodeNext, types: [], strict: true });
  const checker = program.getTypeChecker();
  const symbols = files
    .flatMap((file) => program.getSourceFile(file) ?? [])
    .flatMap((source) => checker.getSymbolAtLocation(source) ?? [])
    .flatMap((module) => checker.getExportsOfModule(module))
    .map((symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol));

  /** @param {ts.Symbol} symbol */
  const commentOf = (symbol) => ts.displayPartsToString(symbol.getDocumentationComment(checker));

  /** @type {(property: ts.Symbol) => Option} */
  function readOption(property) {
    const node = property.declarations?.find(ts.isPropertySignature)?.type;
    if (!node) throw new Error(`the option ${property.name} has no declared type`);
    const required = !(property.flags & ts.SymbolFlags.Optional);
    return { name: property.name, type: pythonType(checker, node), required, comment: commentOf(property) };
  }

  /** @type {(name: string) => BuiltIn} */
  return (name) => {
    const symbol = symbols.find((each) => each.name === name);
    if (!symbol) throw new Error(`no plugin that recipes depends on declares ${name}`);
    const parameter = checker.getTypeOfSymbol(symbol).getCallSignatures()[0]?.parameters[0];
    const properties = parameter ? checker.getNonNullableType(checker.getTypeOfSymbol(parameter)).getProperties() : [];
    return { name, comment: commentOf(symbol), options: properties.map(readOption) };
  };
}

/** @type {(text: string, indent: number, hanging?: number) => string[]} */
function wrap(text, indent, hanging = indent) {
  const lines = [' '.repeat(indent - 1)];
  for (const word of text.split(' ')) {
    if (lines[lines.length - 1].length + word.length >= WIDTH) lines.push(' '.repeat(hanging - 1));
    lines[lines.length - 1] += ` ${word}`;
  }
  return lines;
}

/** @type {(builtIn: BuiltIn, names: ReadonlySet<string>) => string[]} */
function docstring({ comment, options }, names) {
  const summary = wrap(`"""${pythonWords(comment, names)}`, 4);
  const described = options
    .filter((option) => option.comment !== '')
    .flatMap((option) => wrap(`${snakeCase(option.name)}: ${pythonWords(option.comment, names)}`, 8, 12));
  if (described.length === 0 && summary.length === 1) return [`${summary[0]}"""`];
  return [...summary, ...(described.length > 0 ? ['', '    Args:', ...described] : []), '    """'];
}

/** @type {(builtIn: BuiltIn, names: ReadonlySet<string>) => string} */
function pythonFunction(builtIn, names) {
  const { name, options } = builtIn;
  const positional = options.filter((option) => option.required && POSITIONAL.includes(option.name));
  const named = options.filter((option) => !positional.includes(option));
  /** @param {Option} option */
  const parameter = (option) =>
    `    ${snakeCase(option.name)}: ${option.type}${option.required ? '' : ' | None = None'},`;
  const parameters = [...positional.map(parameter), ...(named.length > 0 ? ['    *,'] : []), ...named.map(parameter)];
  const given = options.map((option) => `        ${option.name}=${snakeCase(option.name)},`);
  /** @type {(start: string, lines: string[], end: string) => string} */
  const bracketed = (start, lines, end) => (lines.length > 0 ? [start, ...lines, end].join('\n') : start + end.trim());
  return [
    bracketed(`def ${snakeCase(name)}(`, parameters, ') -> Step:'),
    ...docstring(builtIn, names),
    given.length > 0
      ? bracketed('    return step(', [`        "${name}",`, ...given], '    )')
      : `    return step("${name}")`,
  ].join('\n');
}

/** @type {(name: string, statistics: object, comment: string) => string} */
function pythonConstant(name, statistics, comment) {
  const entries = Object.entries(statistics).map(
    ([key, value]) =>
      `    "${snakeCase(key)}": ${Array.isArray(value) ? `(${value.join(', ')})` : JSON.stringify(value)},`,
  );
  return [`${name}: Statistics = {`, ...entries, '}', `"""${comment}"""`].join('\n');
}

/** The module's text, from the current build. */
export async function pythonTransforms() {
  const { BUILT_INS } = await importBuilt('packages/recipes/dist/steps/built-ins.js');
  const describe = readDeclarations();
  const builtIns = [...BUILT_INS.transform.keys(), ...BUILT_INS.hook.keys()].sort().map(describe);
  const names = new Set(builtIns.flatMap(({ name, options }) => [name, ...options.map((option) => option.name)]));
  const presets = Object.entries(await importBuilt('packages/normalize/dist/index.js')).filter(
    ([, value]) => typeof value === 'object',
  );
  const functions = [...builtIns.map(({ name }) => snakeCase(name)), ...OTHER_NAMES].sort();
  const exported = [...presets.map(([name]) => name), ...functions].map((name) => `    "${name}",`);
  const constants = presets.map(([name, value]) => pythonConstant(name, value, describe(name).comment));
  const top = [HEAD, ['__all__ = [', ...exported, ']'].join('\n'), ...constants].join('\n\n');
  return `${[top, ...builtIns.map((builtIn) => pythonFunction(builtIn, names))].join('\n\n\n')}\n`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(TRANSFORMS_FILE, await pythonTransforms());
