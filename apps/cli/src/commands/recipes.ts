import { COMMON_DEFAULTS, loadRecipe, RECIPE_NAMES } from '@maskline/recipes';
import { Command } from 'commander';
import { aligned, print } from '../output/terminal.js';

export function recipesCommand(): Command {
  return new Command('recipes')
    .description('list the recipes, with the options that --set takes and their defaults')
    .option('--json', 'print one object on stdout')
    .action(listRecipes);
}

async function listRecipes({ json }: { json?: boolean }): Promise<void> {
  const recipes = await Promise.all(
    RECIPE_NAMES.map(async (name) => {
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
