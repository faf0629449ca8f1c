// A scene that can be zoomed, moved and pointed at. All the stages of a tab share one camera.
import { useRef, useState } from 'preact/hooks';
import { WHOLE_PICTURE } from '../address.js';
import { usePage } from '../context.js';
import { useKeys } from '../keys.js';
import { clamp } from '../numbers.js';
import type { Scene } from '../shared.js';
import { useSize } from '../size.js';
import { closeUp, moveCamera, placeScene } from './camera.js';
import { Canvases } from './canvases.js';
import { type Look, type ShownMark, useLook } from './look.js';
import { markAt } from './shapes.js';
import { Tooltip } from './tooltip.js';

/** In pixels of the screen. */
const [KEY_STEP, LEAST_DRAG, POINT_REACH] = [80, 4, 7];

const KEY_ZOOM = 1.5;

interface Props {
  readonly scene: Scene;
  readonly marks: readonly ShownMark[];
  readonly name: string;
  /** Of the stages in a tab, this one takes the keys. */
  readonly leads?: boolean;
  /** Whether it shows the details of the chosen mark, if it has that one. */
  readonly tells?: boolean;
}

function keypointAt({ keypoints = [], label }: ShownMark, x: number, y: number, reach: number, look: Look) {
  for (let i = 0; i < keypoints.length; i += 3) {
    if (!keypoints[i + 2] || Math.hypot(keypoints[i] - x, keypoints[i + 1] - y) > reach) continue;
    return look.categories[label]?.keypoints?.[i / 3] ?? String(i / 3);
  }
  return undefined;
}

export function Stage({ scene, marks, name, leads, tells = leads }: Props) {
  const { state, change } = usePage();
  const look = useLook();
  const element = useRef<HTMLDivElement>(null);
  const frame = useSize(element);
  const at = placeScene(scene, frame, state);
  const drag = useRef<{ from: number[]; moved: boolean }>(undefined);
  const [pointer, setPointer] = useState<number[]>();

  const inScene = ([x, y]: number[]) => [(x - at.left) / at.scale, (y - at.top) / at.scale] as const;
  const markUnder = (point: number[]) => markAt(marks, scene, ...inScene(point), look);
  const pointed = pointer && markUnder(pointer);
  const chosen = marks.find(({ key }) => key === state.mark);

  const move = (how: Parameters<typeof moveCamera>[3]) => change(moveCamera(state, scene, frame, how));
  const keys = {
    '+': () => move({ factor: KEY_ZOOM }),
    '=': () => move({ factor: KEY_ZOOM }),
    '-': () => move({ factor: 1 / KEY_ZOOM }),
    '0': () => change(WHOLE_PICTURE),
    'Shift+ArrowLeft': () => move({ by: [KEY_STEP, 0] }),
    'Shift+ArrowRight': () => move({ by: [-KEY_STEP, 0] }),
    'Shift+ArrowUp': () => move({ by: [0, KEY_STEP] }),
    'Shift+ArrowDown': () => move({ by: [0, -KEY_STEP] }),
  };
  useKeys(leads ? keys : {});

  function placeOf({ clientX, clientY }: MouseEvent): number[] {
    const { left, top } = element.current!.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  function follow(event: PointerEvent) {
    const point = placeOf(event);
    if (!drag.current) return setPointer(point);
    const by = point.map((value, axis) => value - drag.current!.from[axis]);
    if (!drag.current.moved && Math.hypot(...by) < LEAST_DRAG) return;
    drag.current = { from: point, moved: true };
    setPointer(undefined);
    move({ by });
  }

  const corner = chosen && [
    clamp(at.left + at.scale * chosen.box[0], 0, frame.width),
    clamp(at.top + at.scale * chosen.box[1], 0, frame.height),
    clamp(at.left + at.scale * chosen.box[2], 0, frame.width),
  ];
  return (
    <div
      class={state.zoom > 1 ? 'stage zoomed' : 'stage'}
      ref={element}
      onWheel={(event) => {
        event.preventDefault();
        // A pinch comes as a wheel with Ctrl, in smaller steps.
        const turn = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
        move({ factor: 2 ** clamp(-turn / 250, -1, 1), around: placeOf(event) });
      }}
      onDblClick={(event) => (state.zoom > 1 ? change(WHOLE_PICTURE) : move({ factor: 4, around: placeOf(event) }))}
      onPointerDown={(event) => {
        if (event.button !== 0) return;
        element.current!.setPointerCapture(event.pointerId);
        drag.current = { from: placeOf(event), moved: false };
      }}
      onPointerMove={follow}
      onPointerUp={(event) => {
        if (drag.current && !drag.current.moved) change({ mark: markUnder(placeOf(event))?.key ?? '' });
        drag.current = undefined;
      }}
      onPointerCancel={() => (drag.current = undefined)}
      onPointerLeave={() => setPointer(undefined)}
    >
      {at.scale > 0 && <Canvases scene={scene} marks={marks} pointed={pointed} chosen={chosen} at={at} name={name} />}
      {pointed ? (
        <Tooltip
          mark={pointed}
          look={look}
          at={pointer}
          point={keypointAt(pointed, ...inScene(pointer), POINT_REACH / at.scale, look)}
        />
      ) : (
        tells && corner && <Tooltip mark={chosen} look={look} at={corner} />
      )}
    </div>
  );
}

/** `[` and `]` choose each mark in turn, and bring it to the middle. */
export function useMarkKeys(scene: Scene | undefined, marks: readonly ShownMark[]): void {
  const { state, change } = usePage();
  function turn(by: number) {
    const distinct = [...new Map(marks.map((mark) => [mark.key, mark])).values()];
    const now = distinct.findIndex(({ key }) => key === state.mark);
    const next = distinct.at((now < 0 ? Math.min(by, 0) : now + by) % distinct.length);
    if (!scene || !next) return;
    change({ mark: next.key, ...(state.zoom > 1 && { ...closeUp(next.box, scene), zoom: state.zoom }) });
  }
  useKeys({ '[': () => turn(-1), ']': () => turn(1) });
}
