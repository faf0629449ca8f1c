import type { ResolveHook } from 'node:module';

const BUNDLED = /^(@maskline\/[^/]+|maskline|rxjs)(\/|$)/;

/** Lets a pipeline file in a Python project, which has no node_modules, import the packages that ship with the client. */
export const resolve: ResolveHook = async (specifier, context, nextResolve) => {
  try {
    return await nextResolve(specifier, context);
  } catch (error) {
    if (!BUNDLED.test(specifier)) throw error;
    return nextResolve(specifier, { ...context, parentURL: import.meta.url });
  }
};
