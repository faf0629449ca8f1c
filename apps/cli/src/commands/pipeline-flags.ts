import { RECIPE_NAMES } from '@maskline/recipes';
import { type Command, Option } from 'commander';
import { DEFAULT_RECIPE, type PipelineChoice } from '../resolve-pipeline.js';
import { assignments, integerFrom, jsonOrText } from './values.js';

export interface PipelineFlags extends PipelineChoice {
  readonly set?: Record<string, unknown>;
  readonly eval?: boolean;
  readonly seed: number;
}

export const setOption = (): Option =>
  new Option('--set <key=value...>', "the pipeline's options; a value is JSON, or else text").argParser(
    assignments(jsonOrText),
  );

export function addPipelineFlags(command: Command, fallback = DEFAULT_RECIPE): Command {
  const options = [
    new Option('--recipe <name>', `a built-in pipeline, by default ${fallback}`).choices(RECIPE_NAMES),
    new Option('--pipeline <file>', 'a .json file of steps, or a module whose default export is a pipeline').conflicts(
      'recipe',
    ),
    setOption(),
    new Option('--eval', 'the evaluation form: each image once, in dataset order'),
    new Option('--seed <n>', 'decides the order and every random draw').argParser(integerFrom(0)).default(0),
  ];
  for (const option of options) command.addOption(option.helpGroup('Pipeline options:'));
  return command;
}
