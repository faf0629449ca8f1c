import { useMemo } from 'preact/hooks';
import { WHOLE_PICTURE } from '../address.js';
import { route, useAnswer } from '../answers.js';
import { usePage } from '../context.js';
import { closeUp } from '../drawing/camera.js';
import { classColor, isVoid } from '../drawing/look.js';
import { Stage, useMarkKeys } from '../drawing/stage.js';
import { counted } from '../numbers.js';
import { Bars } from '../parts/bars.js';
import { Facts } from '../parts/facts.js';
import { FaultNote } from '../parts/fault-note.js';
import { Pager } from '../parts/pager.js';
import { Pane } from '../parts/pane.js';
import { Score } from '../parts/score.js';
import type { SourceScene } from '../shared.js';
import { errorsIn, judge } from '../verdicts.js';

function Contents({ scene }: { scene: SourceScene }) {
  const { about, state, change } = usePage();
  const { width, height, name, details, findings } = scene;
  const marks = scene.marks.filter((mark) => !isVoid(mark));
  const counts = new Map<number, number>();
  for (const { label } of marks) counts.set(label, (counts.get(label) ?? 0) + 1);
  const bars = [...counts].map(([label, value]) => ({
    name: about.categories[label].name,
    value,
    color: classColor(label),
    pressed: label === state.class,
    press: () => change({ class: label === state.class ? -1 : label, top: 0 }),
  }));
  return (
    <>
      <section aria-label="Image">
        <h2>Image</h2>
        <Facts rows={[['file', name], ['size', `${width} × ${height}`], ...details]} />
      </section>
      <Bars
        title="Classes"
        hint={counted(marks.length, 'instance')}
        bars={bars.sort((a, b) => b.value - a.value)}
        first={20}
      />
      {findings.length > 0 && (
        <section aria-label="Findings">
          <h2>Findings</h2>
          {findings.map(({ code, message, id }) => {
            const mark = marks.find((each) => each.id === id);
            return (
              <FaultNote fault={{ code, message }} mild>
                {mark && (
                  <button class="link" onClick={() => change({ mark: mark.key, ...closeUp(mark.box, scene) })}>
                    Show id {id}
                  </button>
                )}
              </FaultNote>
            );
          })}
        </section>
      )}
    </>
  );
}

export function ImageTab({ images, checked }: { images?: readonly number[]; checked: boolean }) {
  const { about, state, change } = usePage();
  const url = route('source', { image: state.image });
  const { value: scene, fault, stale } = useAnswer<SourceScene>(url, { version: checked, delay: 20 });
  const { truth = [], predicted = [] } = useMemo(() => scene && judge(scene, state.score), [scene, state.score]) ?? {};
  useMarkKeys(scene, [...truth, ...predicted]);
  const caption = (name: string, errors: number, kind: string) =>
    about.results && [
      <strong>{name}</strong>,
      <span class={errors > 0 ? 'alarm' : 'errors dim'}>{`${errors} ${kind}`}</span>,
    ];
  const isPredicted = predicted.some(({ key }) => key === state.mark);
  return (
    <main class="tab">
      <div class="work">
        <div class="toolbar">
          <Pager images={images} name={scene?.name} />
          <span class="spring" />
          <Score />
          <button class="plain" disabled={state.zoom <= 1} title="Fit (0)" onClick={() => change(WHOLE_PICTURE)}>
            {state.zoom > 1 ? `${state.zoom.toFixed(1)}× · Fit` : 'Scroll to zoom'}
          </button>
        </div>
        <div class="panes" style={{ '--columns': about.results ? '2' : '1' }}>
          <Pane
            caption={caption('Truth', errorsIn(truth, state.class), 'missed')}
            fault={fault ?? scene?.fault}
            stale={stale}
          >
            {scene && <Stage scene={scene} marks={truth} name={scene.name} leads tells={!isPredicted} />}
          </Pane>
          {about.results && (
            <Pane caption={caption('Predictions', errorsIn(predicted, state.class), 'false')} stale={stale}>
              {scene && <Stage scene={scene} marks={predicted} name="Predictions" tells />}
            </Pane>
          )}
        </div>
      </div>
      <aside class="left">
        {scene && <Contents scene={scene} />}
        {state.class >= 0 && (
          <button class="link" onClick={() => change({ class: -1, top: 0 })}>
            Show all classes
          </button>
        )}
      </aside>
    </main>
  );
}
