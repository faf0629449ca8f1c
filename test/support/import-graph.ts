import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, posix, relative } from 'node:path';
import ts from 'typescript';
import { workspaces } from '../../scripts/workspaces.js';

/** Each file with the files that it imports. Type-only imports, and those inside functions, count like any other. */
export type Graph = Map<string, string[]>;

function graphOf(root: string, folders: string[], ending: string, importsOf: (file: string) => string[]): Graph {
  const files = folders
    .filter(existsSync)
    .flatMap((folder) => readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)))
    .filter((file) => file.endsWith(ending))
    .sort();
  const name = (file: string) => relative(root, file).replaceAll('\\', '/');
  return new Map(files.map((file) => [name(file), importsOf(file).filter(existsSync).map(name)]));
}

export function typescriptGraph(root: string): Graph {
  const entryPoints = new Map<string, string>(
    workspaces(root).flatMap(({ folder, manifest }) =>
      Object.entries<{ types: string }>(manifest.exports).map(([subpath, { types }]) => [
        posix.join(manifest.name, subpath),
        join(folder, types.replace(/^\.\/dist\/(.*)\.d\.ts$/, 'src/$1.ts')),
      ]),
    ),
  );
  const folders = workspaces(root).flatMap(({ folder }) => [join(folder, 'src'), join(folder, 'assembly')]);
  return graphOf(root, folders, '.ts', (file) =>
    ts.preProcessFile(readFileSync(file, 'utf8')).importedFiles.flatMap(({ fileName }) => {
      if (!fileName.startsWith('.')) return entryPoints.get(fileName) ?? [];
      // The kernels leave out the extension, and may name a folder.
      const stem = join(dirname(file), fileName.replace(/\.js$/, ''));
      return [`${stem}.ts`, join(stem, 'index.ts')];
    }),
  );
}

const PYTHON_IMPORT = /^[ \t]*(?:from +(\.*)([\w.]*) +)?import +(\([^)]*\)|.*)/gm;

export function pythonGraph(root: string): Graph {
  const source = join(root, 'apps/python/src');
  const moduleAt = (folder: string, dotted: string) => {
    const stem = join(folder, ...dotted.split('.'));
    return [`${stem}.py`, join(stem, '__init__.py')].find(existsSync);
  };
  return graphOf(root, [source], '.py', (file) => {
    const code = readFileSync(file, 'utf8').replace(/"""[^]*?"""|#.*/g, '');
    return [...code.matchAll(PYTHON_IMPORT)].flatMap(([, dots = '', from = '', names]) => {
      const folder = dots ? join(file, '../'.repeat(dots.length)) : source;
      const imported = names.split(',').flatMap((name) => name.match(/[\w.*]+/) ?? []);
      // A name is a module of its own, or else something in the module that it is taken from.
      return imported.flatMap((name) => moduleAt(folder, `${from}.${name}`) ?? moduleAt(folder, from) ?? []);
    });
  });
}

/** At least one circle of each tangle, as `a > b > a`. */
export function circlesOf(graph: Graph): string[] {
  const circles = new Set<string>();
  const seen = new Set<string>();
  const visit = (file: string, path: string[]) => {
    if (path.includes(file)) circles.add([...path.slice(path.indexOf(file)), file].join(' > '));
    if (seen.has(file)) return;
    seen.add(file);
    for (const imported of graph.get(file) ?? []) visit(imported, [...path, file]);
  };
  for (const file of graph.keys()) visit(file, []);
  return [...circles];
}
