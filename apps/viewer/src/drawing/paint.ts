import { pictures } from '../answers.js';
import { clamp } from '../numbers.js';
import type { Scene } from '../shared.js';
import type { Placement } from './camera.js';
import { isVoid, type Look, type ShownMark } from './look.js';
import { areaOf, pathOf, reaches, shapeOf } from './shapes.js';

type Context = CanvasRenderingContext2D;

const FAINT = 0.25;

/** Clears the canvas, and makes its coordinates those of the frame. */
export function begin(canvas: HTMLCanvasElement, frame: Placement): Context {
  const [width, height] = [frame.width, frame.height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext('2d')!;
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, frame.width + 1, frame.height + 1);
  return context;
}

export function inSight(scene: Scene, marks: readonly ShownMark[], at: Placement): ShownMark[] {
  const window = [-at.left, -at.top, at.width - at.left, at.height - at.top].map((value) => value / at.scale);
  // Corners and points may lie outside their box.
  return marks.filter((mark) => mark.corners || mark.keypoints || reaches(mark, scene, window));
}

export function paintPicture(context: Context, scene: Scene, { scale, left, top }: Placement): void {
  const picture = pictures.get(scene);
  const area = [left, top, scale * scene.width, scale * scene.height] as const;
  context.fillStyle = '#20242d';
  if (!picture?.naturalWidth) return context.fillRect(...area);
  // From close by, the picture's own pixels show, as those of its masks do.
  context.imageSmoothingEnabled = area[2] < 3 * picture.naturalWidth;
  context.imageSmoothingQuality = area[2] * devicePixelRatio < picture.naturalWidth ? 'high' : 'low';
  context.drawImage(picture, ...area);
}

/** Regions lie lowest, and small things above large ones. `strong` is for the mark that is pointed at. */
export function paintMarks(
  context: Context,
  scene: Scene,
  marks: readonly ShownMark[],
  at: Placement,
  look: Look,
  strong = false,
): void {
  const ordered = inSight(scene, marks, at).sort((a, b) => +!a.stuff - +!b.stuff || areaOf(b) - areaOf(a));
  context.save();
  context.transform(at.scale, 0, 0, at.scale, at.left, at.top);
  context.lineJoin = 'round';
  for (const mark of ordered) paintMark(context, scene, mark, at.scale, look, strong);
  context.restore();
}

function paintMark(context: Context, scene: Scene, mark: ShownMark, scale: number, look: Look, strong: boolean): void {
  const { box, stuff, crowd, corners, alarm } = mark;
  const color = look.colorOf(mark);
  const strength = look.isFaint(mark) && !strong ? FAINT : 1;
  const side = Math.sqrt(areaOf(mark)) * scale;
  // Thick lines would hide a small instance, and a line of one pixel is also much quicker to draw.
  const weight = strong || alarm ? 1 : clamp((side - 30) / 90, 0, 1);
  const line = (strong ? 2 : 1 + weight / 2) / scale;
  const stroke = (path: Path2D, dashed = false) => {
    context.globalAlpha = strength;
    context.setLineDash(dashed ? [5 / scale, 4 / scale] : []);
    // The colours are light, and so need a dark edge on a light picture.
    if (weight > 0)
      Object.assign(context, { strokeStyle: '#0004', lineWidth: line + (1.5 * weight) / scale }).stroke(path);
    Object.assign(context, { strokeStyle: strong ? '#fff' : color, lineWidth: line }).stroke(path);
  };
  Object.assign(context, { fillStyle: color, strokeStyle: color });

  const path = look.shows(stuff ? 'regions' : 'masks') || strong ? shapeOf(mark, scene)?.path : undefined;
  if (path) {
    context.globalAlpha = strength * (isVoid(mark) ? 0.2 : stuff || side < 30 ? 0.45 : 0.3);
    context.fill(path);
    stroke(path);
  }
  if (stuff) return;
  if (corners && look.shows('rotated')) stroke(pathOf([corners]));
  if (look.shows('boxes') || (strong && !path)) {
    stroke(pathOf([[box[0], box[1], box[2], box[1], box[2], box[3], box[0], box[3]]]), crowd);
  }
  if (look.shows('keypoints')) {
    context.globalAlpha = strength;
    paintKeypoints(context, mark, look, clamp(side / 45, 1.2, 4) / scale);
  }
  // A lost speck could not be found otherwise.
  if ((alarm || strong) && side < 12) {
    const ring = new Path2D();
    ring.arc((box[0] + box[2]) / 2, (box[1] + box[3]) / 2, (side / 2 + 6) / scale, 0, 2 * Math.PI);
    stroke(ring);
  }
}

/** A point that is labelled but hidden is dark inside. */
function paintKeypoints(context: Context, { keypoints, label }: ShownMark, look: Look, radius: number): void {
  if (!keypoints) return;
  const placeOf = (point: number) => [keypoints[3 * point], keypoints[3 * point + 1]] as const;
  context.setLineDash([]);
  context.lineWidth = radius / 1.6;
  context.beginPath();
  for (const [from, to] of look.categories[label]?.skeleton ?? []) {
    if (!keypoints[3 * from + 2] || !keypoints[3 * to + 2]) continue;
    context.moveTo(...placeOf(from));
    context.lineTo(...placeOf(to));
  }
  context.stroke();
  for (let point = 0; 3 * point < keypoints.length; point++) {
    const flag = keypoints[3 * point + 2];
    if (!flag) continue;
    context.fillStyle = flag === 1 ? '#14161c' : '#fff';
    context.beginPath();
    context.arc(...placeOf(point), radius, 0, 2 * Math.PI);
    context.fill();
    context.stroke();
  }
}
