import { join } from 'node:path';

export interface CocoPaths {
  readonly annotations: string;
  readonly images: string;
}

/** How the demo and exports are laid out in their folder. */
export const cocoPaths = (folder: string): CocoPaths => ({
  annotations: join(folder, 'instances.json'),
  images: join(folder, 'images'),
});
