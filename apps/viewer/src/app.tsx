import { useEffect, useMemo, useRef } from 'preact/hooks';
import { startOf, useAddress, WHOLE_PICTURE } from './address.js';
import { PageContext } from './context.js';
import { GridTab } from './grid/grid-tab.js';
import { ImageTab } from './image/image-tab.js';
import { useKeys } from './keys.js';
import { useListing, useSurvey } from './listing.js';
import { Help } from './parts/help.js';
import { Layers } from './parts/layers.js';
import { PipelineTab } from './pipeline/pipeline-tab.js';
import type { About } from './shared.js';

const TABS = { grid: 'Dataset', image: 'Image', pipeline: 'Pipeline' };

export function App({ about }: { about: About }) {
  const [state, change] = useAddress(useMemo(() => startOf(about), []));
  const survey = useSurvey(about);
  const listing = useListing(about, state, survey);
  const help = useRef<HTMLDialogElement>(null);
  const tab = Object.hasOwn(TABS, state.tab) ? state.tab : 'grid';
  const open = (next: string) => next !== tab && change({ tab: next, mark: '', ...WHOLE_PICTURE }, 'push');
  useKeys({
    ...Object.fromEntries(Object.keys(TABS).map((each, i) => [i + 1, () => open(each)])),
    Escape: () => (state.mark ? change({ mark: '' }) : open('grid')),
    '?': () => help.current!.showModal(),
  });
  useEffect(() => void (document.title = `${about.title} · Maskline`), []);
  return (
    <PageContext.Provider value={{ about, state, change }}>
      <header class="top">
        <h1>
          <svg viewBox="0 0 16 16" aria-hidden="true">
            <path d="M1.5 14.5v-8h4v-5h5v4h4v9z" />
          </svg>
          Maskline <span title={about.title}>{about.title.split(/[\\/]/).filter(Boolean).at(-1)}</span>
        </h1>
        <nav aria-label="Views">
          {Object.entries(TABS).map(([each, name]) => (
            <button aria-current={each === tab ? 'page' : undefined} onClick={() => open(each)}>
              {name}
            </button>
          ))}
        </nav>
        <Layers />
        <button class="round" aria-label="Keys" title="Keys (?)" onClick={() => help.current!.showModal()}>
          ?
        </button>
      </header>
      {tab === 'grid' && <GridTab listing={listing} survey={survey} />}
      {tab === 'image' && <ImageTab images={listing.value?.images} checked={!!survey?.findings} />}
      {tab === 'pipeline' && <PipelineTab images={listing.value?.images} />}
      <Help dialog={help} />
    </PageContext.Provider>
  );
}
