import { closeSync, openSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { isSystemFault } from '@maskline/core/engine';
import type sharp from 'sharp';
import { faultInText } from './sharp-errors.js';

/** More than loading has open at once. */
const SPARE_DESCRIPTORS = 4;

/** Node takes a manifest that it cannot open for a missing one, and remembers that. So no load starts without room. */
function expectSpareDescriptors(): void {
  const opened: number[] = [];
  try {
    while (opened.length < SPARE_DESCRIPTORS) opened.push(openSync(fileURLToPath(import.meta.url), 'r'));
  } finally {
    opened.forEach((descriptor) => closeSync(descriptor));
  }
}

/**
 * Gives the function that loads sharp. Ordinary JPEGs never need it, so a thread that sees only those is spared its
 * start-up time and memory. It is required, since an import that has failed once fails for good.
 */
export function sharpLoader(): () => typeof sharp {
  let loaded: typeof sharp | undefined;
  return () => {
    if (loaded) return loaded;
    try {
      expectSpareDescriptors();
      return (loaded = createRequire(import.meta.url)('sharp') as typeof sharp);
    } catch (error) {
      throw isSystemFault(error) ? error : (faultInText(error) ?? error);
    }
  };
}
