import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { encodeImage } from '@maskline/pixels';
import { writeWhole, writing } from '@maskline/loader/engine';
import { type CocoPaths, cocoPaths } from '../coco-paths.js';
import { annotateScenes, imageName } from './annotate.js';
import { paintScene } from './paint.js';
import { createScenes, type Scene } from './scenes.js';

/** Writes the files that are missing. Each is written atomically, so several processes may do this at once. */
export async function writeDemo(folder: string, scenes: readonly Scene[] = createScenes()): Promise<CocoPaths> {
  const paths = cocoPaths(folder);
  await writing(paths.images, () => mkdir(paths.images, { recursive: true }));
  await Promise.all(
    scenes.map(async (scene) => {
      const file = join(paths.images, imageName(scene));
      if (!existsSync(file)) await writeWhole(file, await encodeScene(scene));
    }),
  );
  if (!existsSync(paths.annotations)) await writeWhole(paths.annotations, JSON.stringify(annotateScenes(scenes)));
  return paths;
}

/** The demo in a temporary folder that is named after its content, so another release's is never taken for it. */
export function cachedDemo(): Promise<CocoPaths> {
  const scenes = createScenes();
  const content = JSON.stringify([process.getuid?.(), scenes.map(paintScene), annotateScenes(scenes)]);
  const name = `maskline-demo-${createHash('sha256').update(content).digest('hex').slice(0, 12)}`;
  return writeDemo(join(tmpdir(), name), scenes);
}

function encodeScene(scene: Scene): Promise<Uint8Array> {
  const { width, height } = scene;
  const blank = { kind: 'raw', width, height, data: new Uint8Array(width * height * 3) } as const;
  return encodeImage(blank, { format: 'jpeg', overlaySvg: paintScene(scene) });
}
