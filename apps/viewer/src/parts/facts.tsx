/** Names and values. A row with no value is left out. */
export function Facts({ rows }: { rows: readonly (readonly [string, string | undefined])[] }) {
  return (
    <dl class="facts">
      {rows.flatMap(([name, value]) => (value === undefined ? [] : [<dt>{name}</dt>, <dd>{value}</dd>]))}
    </dl>
  );
}
