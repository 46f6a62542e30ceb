import { excerpt, toWords } from '../../server/core/text.js';
import type { Example, ExampleGroup } from '../../server/features/evaluation/examples.js';
import { Badge, Card } from '../shared/basics.js';

export type ExampleLink = (example: Example) => string;

/** How many of each kind are shown before the rest. */
const FIRST_EXAMPLES = 3;

function ExampleList({ items, href }: { items: Example[]; href?: ExampleLink }) {
  return (
    <ul class="list examples">
      {items.map((example) => {
        const { interaction, label, verdicts, finding, summary, explanations } = example;
        return (
          <li>
            <div class="row spread">
              {href ? <a href={href(example)}>{interaction}</a> : <b>{interaction}</b>}
              <span class="row small muted">
                Labelled <Badge value={label} />
              </span>
            </div>
            <p class="clip">{finding?.quote ? `“${excerpt(finding.quote, 200)}”` : summary}</p>
            <p class="muted small">
              Verdict: {verdicts.map(toWords).join(' → ')}. {!explanations && finding?.message}
            </p>
            {explanations?.map(
              (text, index, { length }) =>
                text && (
                  <p class="muted small">
                    {length > 1 && <b>{index ? 'After: ' : 'Before: '}</b>}
                    {excerpt(text, 400)}
                  </p>
                ),
            )}
          </li>
        );
      })}
    </ul>
  );
}

/** A card for each group that has any. With `folded`, only the first few of each are in view. */
export function ExampleGroups({
  groups,
  href,
  folded,
}: {
  groups: ExampleGroup[];
  href?: ExampleLink;
  folded?: boolean;
}) {
  const filled = groups.filter(({ total }) => total);
  if (!filled.length) return null;
  return (
    <div class={filled.length > 1 ? 'grid two mistakes' : 'grid mistakes'}>
      {filled.map(({ title, total, items }) => {
        const shown = folded ? FIRST_EXAMPLES : items.length;
        return (
          <Card title={`${title} (${total.toLocaleString('en')})`}>
            <ExampleList items={items.slice(0, shown)} href={href} />
            {items.length > shown && (
              <details class="others">
                <summary>{items.length - shown} more</summary>
                <ExampleList items={items.slice(shown)} href={href} />
                {total > items.length && (
                  <p class="muted small">
                    The first {items.length} are shown. A report’s CSV and JSON list them all.
                  </p>
                )}
              </details>
            )}
          </Card>
        );
      })}
    </div>
  );
}
