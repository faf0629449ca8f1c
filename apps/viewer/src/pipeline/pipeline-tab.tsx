import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { type LastAnswer, route, useAnswer } from '../answers.js';
import { usePage } from '../context.js';
import type { ShownMark } from '../drawing/look.js';
import { Stage, useMarkKeys } from '../drawing/stage.js';
import { useKeys } from '../keys.js';
import { clamp } from '../numbers.js';
import { Choice } from '../parts/choice.js';
import { FaultNote } from '../parts/fault-note.js';
import { Pager } from '../parts/pager.js';
import { Pane } from '../parts/pane.js';
import type { Draw, SourceScene } from '../shared.js';
import { Command } from './command.js';
import { Lost } from './lost.js';
import { Options } from './options.js';
import { type Run, Shares } from './shares.js';
import { Steps } from './steps.js';

/** With the source, each fills its rows. */
const COLUMNS = new Map([
  [1, 2],
  [3, 2],
  [5, 3],
  [11, 4],
]);

/** Of several pictures, none needs more. A single one is sent whole, and without loss. */
const SIDE = 1024;

interface DrawProps {
  readonly url?: string;
  readonly number: number;
  readonly chosen: boolean;
  readonly choose: () => void;
  /** Hears the draw while it is the chosen one. */
  readonly report: (draw?: Draw) => void;
}

function DrawPane({ url, number, chosen, choose, report }: DrawProps) {
  const { value: draw, fault, stale } = useAnswer<Draw>(url, { delay: chosen ? 0 : 30 });
  useEffect(() => void (chosen && report(draw)), [chosen, draw]);
  const marks = useMemo(
    () =>
      draw?.scene.marks.map((mark): ShownMark => ({ ...mark, alarm: mark.lost && `lost next, in ${mark.lost}` })) ?? [],
    [draw],
  );
  useMarkKeys(chosen ? draw?.scene : undefined, marks);
  const name = `Draw ${number + 1}`;
  const caption = [
    <button aria-pressed={chosen}>{name}</button>,
    draw && <span class="dim">{`${draw.scene.width} × ${draw.scene.height}`}</span>,
    draw && draw.losses.length > 0 && <span class="alarm">{draw.losses.length} lost</span>,
  ];
  return (
    <Pane caption={caption} fault={fault ?? draw?.scene.fault} stale={stale && !!url} chosen={chosen} choose={choose}>
      {draw && <Stage scene={draw.scene} marks={marks} name={name} leads={chosen} />}
    </Pane>
  );
}

/** The image as it went in, with what the chosen draw loses of it in red. */
function SourcePane({ source, draw }: { source: LastAnswer<SourceScene>; draw?: Draw }) {
  const { value: scene, fault, stale } = source;
  const { mark } = usePage().state;
  const marks = useMemo(() => {
    const seen = draw?.losses.filter(({ lastSeen }) => lastSeen !== undefined);
    const causes = new Map(seen?.map(({ key, step, reason }) => [key, `lost in ${step}: ${reason}`]));
    return scene?.marks.map((each): ShownMark => ({ ...each, alarm: causes.get(each.key) })) ?? [];
  }, [scene, draw]);
  const caption = [<strong>Source</strong>, scene && <span class="dim">{`${scene.width} × ${scene.height}`}</span>];
  return (
    <Pane caption={caption} fault={fault ?? scene?.fault} stale={stale}>
      {scene && (
        <Stage scene={scene} marks={marks} name="Source" tells={!draw?.scene.marks.some(({ key }) => key === mark)} />
      )}
    </Pane>
  );
}

/** While an option is wrong, the pictures are those of the last options that were right. */
function useRun() {
  const { recipe, set, eval: evaluation, seed, epoch } = usePage().state;
  const wanted = useMemo(
    (): Run => ({ recipe, set, eval: +evaluation, seed, epoch }),
    [recipe, set, evaluation, seed, epoch],
  );
  const { value: command, fault, stale } = useAnswer<string>(route('command', wanted));
  const run = useRef<Run>(undefined);
  if (command && !stale) run.current = wanted;
  return { run: run.current, command, fault, stale };
}

export function PipelineTab({ images }: { images?: readonly number[] }) {
  const { state, change } = usePage();
  const { image, first, view, step } = state;
  const { run, command, fault, stale } = useRun();
  const count = COLUMNS.has(state.draws) ? state.draws : 5;
  const chosen = clamp(Math.round(state.draw), 0, count - 1);
  const side = count > 1 ? SIDE : undefined;
  const source = useAnswer<SourceScene>(route('source', { image, side }));
  const [draw, report] = useState<Draw>();
  const redraw = () => change({ first: first + count, mark: '' });
  const turn = (by: number) => () => change({ draw: clamp(chosen + by, 0, count - 1) });
  useKeys({ d: redraw, ArrowUp: turn(-1), ArrowDown: turn(1) });
  return (
    <main class="tab with-right" aria-busy={stale}>
      <aside class="left">
        <Options fault={fault} />
      </aside>
      <div class="work">
        <div class="toolbar">
          <Pager images={images} name={source.value?.name} />
          <span class="spring" />
          {draw && draw.views > 1 && (
            <select
              aria-label="View"
              value={view}
              onChange={({ currentTarget }) => change({ view: +currentTarget.value })}
            >
              {Array.from({ length: draw.views }, (_, each) => (
                <option value={each}>{`View ${each + 1} of ${draw.views}`}</option>
              ))}
            </select>
          )}
          <Choice
            name="Draws at once"
            choices={[...COLUMNS.keys()].map((each) => [each, String(each)])}
            value={count}
            choose={(draws) => change({ draws, first: first + chosen, draw: 0 })}
          />
          <button class="plain" title="New draws (d)" onClick={redraw}>
            New draws
          </button>
        </div>
        <Steps draw={draw} />
        <div class={fault ? 'panes outdated' : 'panes'} style={{ '--columns': String(COLUMNS.get(count)) }}>
          <SourcePane source={source} draw={draw} />
          {Array.from({ length: count }, (_, i) => (
            <DrawPane
              url={
                run && route('draw', { ...run, image, draw: first + i, view, side, step: step < 0 ? undefined : step })
              }
              number={first + i}
              chosen={i === chosen}
              choose={() => i !== chosen && change({ draw: i })}
              report={report}
            />
          ))}
        </div>
        <Command command={command} />
      </div>
      <aside class="right">
        {draw && <Lost draw={draw} number={first + chosen} />}
        {draw?.warnings.map((warning) => (
          <FaultNote fault={warning} mild />
        ))}
        {run && <Shares run={run} />}
      </aside>
    </main>
  );
}
