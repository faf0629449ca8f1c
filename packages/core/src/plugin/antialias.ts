import type { Layer } from '../layer.js';
import type { Sample } from '../model.js';

function firstChoice(layers: readonly Layer[]): boolean | undefined {
  for (const layer of layers) {
    const choice =
      layer.kind === 'group' ? firstChoice(layer.layers) : layer.kind === 'picture' ? layer.antialias : undefined;
    if (choice !== undefined) return choice;
  }
  return undefined;
}

/** What earlier transforms chose for the sample's lowest picture. Give it to a picture layer that you add. */
export const antialiasOf = ({ layers }: Sample): boolean => firstChoice(layers) ?? true;
