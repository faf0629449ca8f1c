import js from '@eslint/js';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const libraries = ['masks', 'core', 'pixels'];
const portable = ['masks', 'core'];

/** The Maskline packages that each package may import. */
const mayImport = {
  masks: [],
  core: ['masks'],
  pixels: portable,
  'rle-io': portable,
  'resize-chunked': portable,
  'crop-jitter': portable,
  normalize: portable,
  mix: portable,
  'anchor-targets': portable,
  collate: libraries,
  perspective: libraries,
  photometric: libraries,
  datasets: [...libraries, 'rle-io'],
  predictions: [...portable, 'rle-io'],
  evaluate: [...portable, 'rle-io'],
  loader: libraries,
  recipes: [
    ...libraries,
    'anchor-targets',
    'collate',
    'crop-jitter',
    'mix',
    'normalize',
    'perspective',
    'photometric',
    'resize-chunked',
  ],
  serve: [...libraries, 'datasets', 'evaluate', 'loader', 'predictions', 'rle-io'],
};

/** The others run in a browser. `pixels` and `recipes` do too, without their files for Node. */
const mayUseNode = ['pixels', 'datasets', 'loader', 'recipes', 'serve'];

const onlyPixelsUsesSharp = { regex: '^sharp$', message: 'Only pixels imports sharp.' };
const onlyPublicNames = { regex: '\\.\\./.*\\b(src|dist)/', message: 'Import other packages by their public name.' };

const importDirections = Object.entries(mayImport).map(([name, allowed]) => {
  const patterns = [
    onlyPublicNames,
    {
      regex: `^maskline($|/)|^@maskline/(?!(${allowed.join('|')})($|/))`,
      message: `${name} may import only these Maskline packages: ${allowed.join(', ') || 'none'}.`,
    },
  ];
  if (name !== 'pixels') patterns.push(onlyPixelsUsesSharp);
  if (!mayUseNode.includes(name)) {
    patterns.push({ regex: '^node:', message: `${name} must run in a browser.` });
  }
  return { files: [`packages/${name}/src/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
});

/** For the whole tree, one program reads the libraries' types once. A package by itself needs only its own. */
const project = process.cwd() === import.meta.dirname ? 'tsconfig.lint.json' : true;

export default tseslint.config(
  { ignores: ['**/dist/', '**/.venv*/', '**/build/', 'apps/python/**/node/'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['packages/*/src/**/*.ts', 'apps/cli/src/**/*.ts'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { project, tsconfigRootDir: import.meta.dirname, jsDocParsingMode: 'none' } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/consistent-type-imports': 'error',
      'no-restricted-properties': [
        'error',
        { object: 'Math', property: 'random', message: 'Draw from the sample’s own randomness.' },
      ],
    },
  },
  {
    files: ['apps/cli/src/**'],
    rules: { 'no-restricted-imports': ['error', { patterns: [onlyPixelsUsesSharp, onlyPublicNames] }] },
  },
  importDirections,
);
