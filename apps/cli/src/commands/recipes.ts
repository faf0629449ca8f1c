import { MasklineError } from '@maskline/core';
import { COMMON_DEFAULTS, loadRecipe, RECIPE_NAMES, type RecipeName } from '@maskline/recipes';
import { Command } from 'commander';
import { aligned, print } from '../output/terminal.js';
import { setOption } from './pipeline-flags.js';

interface RecipesFlags {
  readonly json?: boolean;
  readonly steps?: boolean;
  readonly set?: Record<string, unknown>;
}

export function recipesCommand(): Command {
  return new Command('recipes')
    .description('list the recipes, with the options that --set takes and their defaults')
    .argument('[name]', 'only this recipe')
    .option('--steps', 'print the recipe as JSON for --pipeline, as a start for your own')
    .addOption(setOption())
    .option('--json', 'print one object on stdout')
    .action(showRecipes);
}

const misuse = (reason: string): MasklineError => new MasklineError('BAD_OPTION', reason, { kind: 'usage' });

async function showRecipes(name: RecipeName | undefined, { json, steps, set }: RecipesFlags): Promise<void> {
  if (set && !steps) throw misuse('--set changes what --steps prints, so give both');
  if (!steps) return listRecipes(name === undefined ? RECIPE_NAMES : [name], json);
  if (name === undefined) throw misuse("--steps needs a recipe's name first, as in: maskline recipes yolo --steps");
  print(...layOut((await loadRecipe(name)).steps(set)).split('\n'));
}

/** JSON with each step on a line of its own. */
function layOut(value: unknown, indent = ''): string {
  const flat = JSON.stringify(value);
  if (!flat.includes('[{"use":')) return flat;
  const inner = `${indent}  `;
  const isList = Array.isArray(value);
  const lines = Object.entries(value as object).map(
    ([key, each]) => `${inner}${isList ? '' : `${JSON.stringify(key)}: `}${layOut(each, inner)}`,
  );
  return [isList ? '[' : '{', lines.join(',\n'), `${indent}${isList ? ']' : '}'}`].join('\n');
}

async function listRecipes(names: readonly RecipeName[], json?: boolean): Promise<void> {
  const recipes = await Promise.all(
    names.map(async (name) => {
      const { version, summary, defaults } = await loadRecipe(name);
      return { name, version, summary, defaults };
    }),
  );
  if (json) return print(JSON.stringify({ version: 1, recipes }));

  const common = new Map<string, unknown>(Object.entries(COMMON_DEFAULTS));
  for (const { name, summary, defaults } of recipes) {
    const own = Object.entries(defaults).filter(([key, value]) => common.get(key) !== value);
    print(`${name}: ${summary}`, ...describeOptions(own), '');
  }
  print(
    'Every recipe also takes these, with these defaults unless it says otherwise:',
    ...describeOptions([...common]),
  );
}

const describeOptions = (options: readonly [string, unknown][]): string[] =>
  aligned(options.map(([key, value]) => [key, typeof value === 'string' ? value : JSON.stringify(value)]));
