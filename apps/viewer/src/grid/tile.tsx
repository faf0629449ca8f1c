import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { route, useAnswer } from '../answers.js';
import { usePage } from '../context.js';
import { placeScene } from '../drawing/camera.js';
import { isVoid, type ShownMark, useLook } from '../drawing/look.js';
import { begin, paintMarks, paintPicture } from '../drawing/paint.js';
import { grouped } from '../numbers.js';
import { FaultNote } from '../parts/fault-note.js';
import type { Scene, SourceScene } from '../shared.js';
import type { Size } from '../size.js';
import { errorsIn, judge } from '../verdicts.js';

export const CAPTION_HEIGHT = 26;

/** A tile that is scrolled past within this time costs the server nothing. */
const DELAY_MILLISECONDS = 50;

const MOST_KEPT = 400;

/** Pictures come in steps of this side, so that most changes of size need no new ones. */
const SIDE_STEP = 128;

const kept = new Map<string, SourceScene>();
const known = {
  get: (url: string) => kept.get(url),
  set(url: string, scene: SourceScene) {
    if (kept.set(url, scene).size > MOST_KEPT) kept.delete(kept.keys().next().value!);
  },
};

function Thumbnail({ scene, marks, width, height }: Size & { scene: Scene; marks: readonly ShownMark[] }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const look = useLook();
  useLayoutEffect(() => {
    const at = placeScene(scene, { width, height });
    const context = begin(canvas.current!, at);
    paintPicture(context, scene, at);
    paintMarks(context, scene, marks, at, look);
  }, [scene, marks, look, width, height]);
  return <canvas ref={canvas} style={{ width: `${width}px`, height: `${height}px` }} />;
}

export function Tile({ image, ...size }: Size & { image: number }) {
  const { about, state } = usePage();
  const side = Math.ceil((size.width * devicePixelRatio) / SIDE_STEP) * SIDE_STEP;
  const { value: scene, fault } = useAnswer(route('source', { image, side }), { delay: DELAY_MILLISECONDS, known });
  const judged = useMemo(() => scene && judge(scene, state.score), [scene, state.score]);
  const [missed, wrong] = [judged?.truth, judged?.predicted].map((marks = []) => errorsIn(marks, state.class));
  return (
    <>
      <div class="pictures" aria-busy={!scene && !fault} style={{ height: `${size.height}px` }}>
        {scene && <Thumbnail scene={scene} marks={judged!.truth} {...size} />}
        {scene && about.results && <Thumbnail scene={scene} marks={judged!.predicted} {...size} />}
        <FaultNote fault={fault ?? scene?.fault} />
      </div>
      <div class="caption" style={{ height: `${CAPTION_HEIGHT}px` }}>
        <span title={scene?.name}>{scene?.name}</span>
        {scene && about.results ? (
          <span class={missed + wrong > 0 ? 'alarm' : 'dim'}>{`${missed} missed, ${wrong} false`}</span>
        ) : (
          <span class="dim" title="Instances">
            {scene && grouped(scene.marks.filter((mark) => !isVoid(mark)).length)}
          </span>
        )}
      </div>
    </>
  );
}
