// A stage's picture, its labels, and what is pointed at. Each is painted only when it changes.
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Scene } from '../shared.js';
import type { Placement } from './camera.js';
import { type ShownMark, useLook } from './look.js';
import { paintNames } from './names.js';
import { begin, inSight, paintMarks, paintPicture } from './paint.js';

/** More labels than this are moved as one bitmap, and painted anew when the camera rests. */
const MOST_WHILE_MOVING = 150;

const REST_MILLISECONDS = 120;

interface Props {
  readonly scene: Scene;
  readonly marks: readonly ShownMark[];
  readonly pointed?: ShownMark;
  readonly chosen?: ShownMark;
  readonly at: Placement;
  readonly name: string;
}

export function Canvases({ scene, marks, pointed, chosen, at, name }: Props) {
  const look = useLook();
  const picture = useRef<HTMLCanvasElement>(null);
  const labels = useRef<HTMLCanvasElement>(null);
  const highlight = useRef<HTMLCanvasElement>(null);
  const painted = useRef<{ at: Placement; contents: readonly unknown[] }>(undefined);
  const placed = [at.scale, at.left, at.top, at.width, at.height];

  useLayoutEffect(() => paintPicture(begin(picture.current!, at), scene, at), [scene, ...placed]);

  const contents = [scene, marks, look, at.width, at.height];
  useLayoutEffect(() => {
    const { style } = labels.current!;
    function paint() {
      const context = begin(labels.current!, at);
      paintMarks(context, scene, marks, at, look);
      if (look.shows('names')) paintNames(context, scene, marks, at, look);
      style.transform = '';
      painted.current = { at, contents };
    }
    const last = painted.current;
    const onlyMoved = last?.contents.every((each, i) => each === contents[i]);
    if (!last || !onlyMoved || inSight(scene, marks, at).length <= MOST_WHILE_MOVING) return paint();
    const growth = at.scale / last.at.scale;
    const [x, y] = [at.left - growth * last.at.left, at.top - growth * last.at.top];
    style.transform = `translate(${x}px, ${y}px) scale(${growth})`;
    const timer = setTimeout(paint, REST_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [...contents, ...placed]);

  const strong = [...new Set([pointed, chosen])].filter((mark) => mark !== undefined);
  useLayoutEffect(() => {
    if (highlight.current) paintMarks(begin(highlight.current, at), scene, strong, at, look, true);
  }, [pointed, chosen, look, ...placed]);

  return (
    <>
      <canvas ref={picture} role="img" aria-label={name} />
      <canvas ref={labels} class="labels" />
      {strong.length > 0 && <canvas ref={highlight} />}
    </>
  );
}
