import { collator } from '@maskline/collate';
import { type BatchData, invert, type Layer, type PictureLayer, type Sample } from '@maskline/core';
import { readPixel, type Scene } from './painted-scenes.js';

/** One scene as it shows in a rendered sample. */
export interface SceneView {
  readonly scene: Scene;
  readonly batch: BatchData;
  readonly pixels: readonly ReturnType<typeof readPixel>[];
  readonly mirrored: boolean;
  /** The most source pixels that one output pixel spans. */
  readonly span: number;
  /** How often the pixels were rounded to 8 bits: a turned picture that shrinks is first shrunk upright. */
  readonly roundings: number;
  /** Whether an edge of the scene is near enough for its filter to bend the ramps. */
  readonly nearEdge: (pixel: number) => boolean;
}

const dense = collator({ layout: 'hwc', masks: 'dense' });

const allLayers = (layers: readonly Layer[]): Layer[] =>
  layers.flatMap((layer) => [layer, ...(layer.kind === 'group' ? allLayers(layer.layers) : [])]);

/** Blended pixels cannot be read, so a sample is rendered with each blend turned fully on and fully off. */
function unblend(sample: Sample): Sample[] {
  const blends = allLayers(sample.layers).filter(({ opacity = 1 }) => opacity < 1);
  return Array.from({ length: 2 ** blends.length }, (_, bits) => {
    const set = (layer: Layer): Layer => ({
      ...layer,
      ...(blends.includes(layer) && { opacity: (bits >> blends.indexOf(layer)) & 1 }),
      ...(layer.kind === 'group' && { layers: layer.layers.map(set) }),
    });
    return { ...sample, layers: sample.layers.map(set) };
  });
}

async function renderPixels(sample: Sample) {
  const batch = await dense.assemble([await dense.prepare(sample)], (_, bytes) => new Uint8Array(bytes));
  const pixels = Array.from({ length: sample.width * sample.height }, (_, i) => readPixel(batch.images.data, 3 * i));
  return { batch, pixels };
}

/** Renders a sample through the collator, and gives a view of each scene. */
export async function viewScenes(sample: Sample, scenes: readonly Scene[]): Promise<SceneView[]> {
  const renders = await Promise.all(unblend(sample).map(renderPixels));
  const { width, height } = sample;
  return scenes.map((scene) => {
    const shown = renders.map(({ pixels }) => pixels.filter((pixel) => pixel.scene === scene.number).length);
    const { batch, pixels } = renders[shown.indexOf(Math.max(...shown))];
    const layer = allLayers(sample.layers).find(
      (each): each is PictureLayer => each.kind === 'picture' && each.picture === scene.sample.source.picture,
    );
    const m = layer?.matrix ?? sample.matrix;
    const back = invert(m);
    const span = Math.max(Math.hypot(back[0], back[1]), Math.hypot(back[3], back[4]));
    const reach = Math.ceil(1 + Math.max(Math.hypot(m[0], m[1]), Math.hypot(m[3], m[4])) * Math.max(span, 1));
    const findEdge = (pixel: number) => {
      const [column, row] = [pixel % width, Math.floor(pixel / width)];
      if (column < reach || row < reach || column >= width - reach || row >= height - reach) return true;
      return [-reach, 0, reach].some((down) =>
        [-reach, 0, reach].some((across) => pixels[pixel + down * width + across].scene !== scene.number),
      );
    };
    const edges = new Array<boolean>(width * height);
    const nearEdge = (pixel: number) => (edges[pixel] ??= findEdge(pixel));
    const roundings = span > 1 && (m[1] !== 0 || m[3] !== 0) ? 2 : 1;
    return { scene, batch, pixels, span, roundings, nearEdge, mirrored: m[0] * m[4] < m[1] * m[3] };
  });
}
