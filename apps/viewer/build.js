// Builds the page into the command's package. Vite 6 is the last that runs on every Node that Maskline does.
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite-6';
import { checkout, pageFolder } from '../../scripts/workspaces.js';

await build({
  root: join(checkout, 'apps/viewer'),
  base: './',
  logLevel: 'warn',
  configFile: false,
  resolve: { alias: { '@maskline/masks': join(checkout, 'packages/masks/src/index.ts') } },
  build: {
    outDir: pageFolder,
    emptyOutDir: true,
    target: 'es2022',
    modulePreload: false,
    // Turbo restores a cached build over what is there, so names with hashes would pile up.
    rollupOptions: { output: { entryFileNames: 'page.js', assetFileNames: '[name][extname]' } },
  },
});

for (const [name, from] of Object.entries({ preact: 'preact', inter: '@fontsource-variable/inter' })) {
  copyFileSync(join(checkout, 'node_modules', from, 'LICENSE'), join(pageFolder, `${name}-licence.txt`));
}
