import { existsSync } from 'node:fs';
import { isAbsolute, resolve as resolvePath } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { resolve } from 'import-meta-resolve';
import { fault, positioned, suggest } from './faults.js';
import type { Factory } from './step.js';

export interface ModuleAccess {
  /** The URL of the JSON file, or of a folder with its last slash. */
  readonly base: string;
  importModule(url: URL): Promise<unknown>;
}

/** The function that `specifier#export` names. Its module is found as an import in a file at `base` would find it. */
export async function importFactory(use: string, position: string, access: ModuleAccess): Promise<Factory> {
  const cut = use.lastIndexOf('#');
  const [specifier, name] = [use.slice(0, cut), use.slice(cut + 1)];
  if (!specifier || !name) throw fault(position, 'write both a module and its export, as in my-plugin#sensorNoise');
  const url = locate(specifier, position, access.base);
  const module = (await access.importModule(url).catch((error: unknown) => {
    throw positioned(position, error);
  })) as { default?: object };
  // A CommonJS module may have all its exports in the default one.
  const functions = new Map(
    [...Object.entries({ ...module.default }), ...Object.entries(module)].filter(
      (entry): entry is [string, Factory] => typeof entry[1] === 'function',
    ),
  );
  const found = functions.get(name);
  if (found) return found;
  throw fault(position, `${specifier} exports no function ${name}${suggest(name, [...functions.keys()])}`);
}

function locate(specifier: string, position: string, base: string): URL {
  const folder = fileURLToPath(new URL('.', base));
  const path = resolvePath(folder, specifier);
  if (isAbsolute(specifier) || /^\.\.?[\\/]/.test(specifier)) return pathToFileURL(path);
  try {
    return new URL(resolve(specifier, base));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_MODULE_NOT_FOUND') throw positioned(position, error);
    const advice = existsSync(path) ? `for the file there, write ./${specifier}` : 'install it there';
    throw fault(position, `no package ${specifier} is found from ${folder}; ${advice}`);
  }
}
