import type { ComponentChildren } from 'preact';
import { useCan, usePaths } from '../shared/layout-context.js';
import { withQuery } from '../shared/paths.js';

/** Every request for the trial takes the place of the one before it. */
export const INTO_TRIAL = { 'hx-target': '#trial', 'hx-sync': '#trial:replace', 'hx-indicator': '#trial' };

interface ActionProps {
  to: 'try' | 'label' | 'undo';
  query: Record<string, string | number | undefined>;
  /** For those who cannot edit, a link to this saved version's mistakes takes its place. */
  base?: string;
  id?: string;
  current?: boolean;
  children: ComponentChildren;
}

/** Posts the draft along with `query`, and shows its trial afresh. */
export function Action({ to, query, base, id, current, children }: ActionProps) {
  const paths = usePaths();
  const marks = { id, 'aria-current': current ? ('true' as const) : undefined };
  if (!useCan()('manage')) {
    return (
      <a class="button" href={withQuery(paths.at('rule'), { from: base, ...query })} {...marks}>
        {children}
      </a>
    );
  }
  const action = withQuery(paths.at('rule', to), query);
  return (
    <button formaction={action} hx-post={action} {...INTO_TRIAL} {...marks}>
      {children}
    </button>
  );
}
