// What a package's unit tests read outside the package. Its manifest cannot say so: core's tests use pixels, which
// depends on core.
import { readFileSync, statSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { checkout, pathsIn } from './workspaces.js';

const SCRIPT = /\.[cm]?[jt]s$/;
const PACKAGE = /['"`](@maskline\/[\w-]+|maskline(?=['"]))/g;
const RELATIVE_PATH = /['"`](\.\.?(?:\/[^'"`$\s]*)?)['"`$]/g;

/** @param {string} path */
const statOf = (path) => statSync(path, { throwIfNoEntry: false });

/** @type {(text: string, pattern: RegExp) => string[]} */
const allOf = (text, pattern) => [...text.matchAll(pattern)].map(([, found]) => found);

/**
 * Follows every package name and relative path in quotes, whether it is imported, read, or given to another process.
 * @param {string} folder
 * @returns {{ names: Set<string>, paths: string[] }} Paths are globs from the root.
 */
export function testInputs(folder, root = checkout) {
  const own = pathsIn(join(folder, 'test')).filter((path) => !path.endsWith('.peers.test.ts'));
  const reached = new Set(own.map((path) => join(folder, 'test', path)));
  const names = new Set();
  // A set's iterator also visits what is added meanwhile.
  for (const file of reached) {
    if (!SCRIPT.test(file)) continue;
    const text = readFileSync(file, 'utf8');
    for (const name of allOf(text, PACKAGE)) names.add(name);
    for (const target of allOf(text, RELATIVE_PATH).map((path) => join(dirname(file), path))) {
      // A build is no part of a clone, and so is followed by its package's name.
      const built = /^(.*)[\\/]dist([\\/]|$)/.exec(relative(root, target))?.[1];
      if (built) names.add(JSON.parse(readFileSync(join(root, built, 'package.json'), 'utf8')).name);
      const found = [target, target.replace(/\.js$/, '.ts')].find(statOf);
      if (found && !built) reached.add(found);
    }
  }
  const paths = [...reached]
    .filter((path) => !(path + sep).startsWith(folder + sep) && !relative(root, path).startsWith('..'))
    .map((path) => relative(root, statOf(path)?.isDirectory() ? join(path, '**') : path).replaceAll(sep, '/'));
  return { names, paths: [...new Set(paths)].sort() };
}
