import { anotherImage } from '../address.js';
import { usePage } from '../context.js';
import { classColor } from '../drawing/look.js';
import { counted } from '../numbers.js';
import type { Draw, Loss } from '../shared.js';

/** Each leads to the last step that shows it, or to its own image if it was lost on the way into a mix. */
export function Lost({ draw: { losses }, number }: { draw: Draw; number: number }) {
  const { about, state, change } = usePage();
  const show = ({ key, lastSeen, image = state.image }: Loss) =>
    lastSeen === undefined
      ? change({ ...anotherImage(image), tab: 'image', mark: key }, 'push')
      : change({ step: lastSeen, mark: key });
  return (
    <section aria-label="Lost">
      <h2>
        Lost in draw {number + 1} <small>{losses.length > 0 ? counted(losses.length, 'instance') : 'nothing'}</small>
      </h2>
      <ul class="lost">
        {losses.map((loss) => (
          <li>
            <button aria-pressed={loss.key === state.mark} onClick={() => show(loss)}>
              <i class="swatch" style={{ background: classColor(loss.label) }} />
              <span>{about.categories[loss.label]?.name ?? `label ${loss.label}`}</span>{' '}
              <span class="dim">
                id {loss.id}, {Math.round(loss.side)} px{(loss.image ?? state.image) !== state.image && ', partner'}
              </span>{' '}
              <span class="alarm">{`${loss.step}: ${loss.reason}`}</span>
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
