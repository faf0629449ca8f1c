// TypeScript is left to the user's tsx, or else to Node itself, which strips types from 22.18 on.
import { createRequire } from 'node:module';
import { isAbsolute, join } from 'node:path';
import { pathToFileURL } from 'node:url';

const TSX_FLAG = /^(?:--(?:import|loader|experimental-loader)=)?"?(tsx(?:\/esm)?|.*[\\/]tsx[\\/]dist[\\/].*?)"?$/;

interface TsxManifest {
  readonly exports: Readonly<Record<string, { readonly import: { readonly default: string } }>>;
}

let registering: Promise<void> | undefined;

export const isTypeScript = ({ protocol, pathname }: URL): boolean =>
  protocol === 'file:' && /\.([cm]?ts|tsx)$/.test(pathname);

/** A place from which the tsx that Node was started with can be found, if there is one. */
function tsxOfFlags(): string | undefined {
  const flags = [...process.execArgv, ...(process.env.NODE_OPTIONS ?? '').split(/\s+/)];
  const named = flags.map((flag) => TSX_FLAG.exec(flag)?.[1]).find(Boolean);
  if (named === undefined) return undefined;
  return isAbsolute(named) || named.startsWith('file:') ? named : join(process.cwd(), 'index.js');
}

function findTsx(place: string | URL): string | undefined {
  try {
    return createRequire(place).resolve('tsx/package.json');
  } catch {
    return undefined;
  }
}

async function register(manifest: string): Promise<void> {
  const { exports } = createRequire(manifest)(manifest) as TsxManifest;
  // Both, since a .ts file is CommonJS unless its package says otherwise. Their forms for `require` cannot register.
  for (const api of ['./cjs/api', './esm/api']) {
    const url = new URL(exports[api].import.default, pathToFileURL(manifest));
    ((await import(url.href)) as { register(): unknown }).register();
  }
}

async function registerFrom(...places: readonly (string | URL)[]): Promise<void> {
  const manifest = places.map(findTsx).find(Boolean);
  if (manifest !== undefined) await (registering ??= register(manifest));
}

/** Call it first in a worker. It inherits `--import tsx`, but before Node 22.14 tsx then acts only on the main thread. */
export async function inheritTsx(): Promise<void> {
  const place = tsxOfFlags();
  if (place !== undefined) await registerFrom(place);
}

/** Lets this thread import a TypeScript module, if tsx is installed beside it or beside Maskline. */
async function prepareTypeScript(module: URL): Promise<void> {
  if (tsxOfFlags() === undefined) await registerFrom(module, import.meta.url);
}

/** Imports a user's module, which may be TypeScript. */
export async function importModule(module: URL): Promise<unknown> {
  if (isTypeScript(module)) await prepareTypeScript(module);
  return import(module.href);
}
