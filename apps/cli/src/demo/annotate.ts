import { type Matrix, movePoint, type Size } from '@maskline/core';
import { difference, fillPolygons, type Runs, runsArea, runsBox, union } from '@maskline/masks';
import { type CocoSegmentation, writeSegmentation } from '@maskline/rle-io';
import type { Scene, Thing } from './scenes.js';
import { SHAPES } from './shapes.js';

export const imageName = ({ id }: Scene): string => `${String(id).padStart(2, '0')}.jpg`;

/** The scenes as a COCO instances file. */
export function annotateScenes(scenes: readonly Scene[]): object {
  return {
    info: { description: 'The Maskline demo: generated shapes' },
    images: scenes.map((scene) => ({
      id: scene.id,
      file_name: imageName(scene),
      width: scene.width,
      height: scene.height,
    })),
    annotations: scenes.flatMap(annotateScene).map((annotation, index) => ({ id: index + 1, ...annotation })),
    categories: SHAPES.map(({ name, keypoints, skeleton }, index) => ({
      id: index + 1,
      name,
      ...(keypoints && { keypoints: Object.keys(keypoints), skeleton }),
    })),
  };
}

function annotateScene(scene: Scene): object[] {
  let inFront = fillPolygons([], scene);
  const frontFirst = scene.things.toReversed().map((thing) => {
    const { shape, places } = thing;
    const polygons = places.flatMap((place) => shape.parts.map((part) => movePolygon(place, part)));
    const outline = fillPolygons(polygons, scene);
    const whole = shape.hole ? difference(outline, fillPolygons([shape.hole], scene, places[0])) : outline;
    const visible = difference(whole, inFront);
    inFront = union(inFront, whole);
    const [x1, y1, x2, y2] = runsBox(visible) ?? [0, 0, 0, 0];
    const crowd = places.length > 1;
    return {
      image_id: scene.id,
      category_id: SHAPES.indexOf(shape) + 1,
      iscrowd: crowd ? 1 : 0,
      bbox: [x1, y1, x2 - x1, y2 - y1],
      area: runsArea(visible),
      segmentation: !crowd && runsArea(visible) === runsArea(outline) ? polygons : asRle(visible, crowd),
      ...keypointsOf(thing, scene),
    };
  });
  return frontFirst.reverse();
}

/** Crowds are plain RLE, as in COCO's own files. */
const asRle = (runs: Runs, crowd: boolean): CocoSegmentation =>
  writeSegmentation(runs, runs, crowd ? 'rle' : 'compressed-rle');

function movePolygon(place: Matrix, polygon: readonly number[]): number[] {
  const moved: number[] = [];
  for (let i = 0; i < polygon.length; i += 2) moved.push(...movePoint(place, polygon[i], polygon[i + 1]));
  return moved.map((value) => Math.round(value * 100) / 100);
}

function keypointsOf({ shape, places }: Thing, { width, height }: Size): object {
  if (!shape.keypoints) return {};
  const points = Object.values(shape.keypoints).map((point) => {
    const [x, y] = movePoint(places[0], ...point).map(Math.floor);
    return x >= 0 && y >= 0 && x < width && y < height ? [x, y, 2] : [0, 0, 0];
  });
  return { keypoints: points.flat(), num_keypoints: points.filter(([, , flag]) => flag > 0).length };
}
