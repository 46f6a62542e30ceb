import type { ComponentChildren } from 'preact';
import { useCan, usePaths } from '../shared/layout-context.js';
import { withQuery } from '../shared/paths.js';

/** Each request for a trial cancels the one before it. */
export const INTO_TRIAL = { 'hx-target': '#trial', 'hx-sync': '#trial:replace', 'hx-indicator': '#trial' };

interface ActionProps {
  to: 'try' | 'ask' | 'improve' | 'label' | 'undo' | 'queue';
  query: Record<string, string | number | undefined>;
  /** Users who cannot edit get a link to this saved version's mistakes instead of a button. */
  base?: string;
  id?: string;
  current?: boolean;
  primary?: boolean;
  children: ComponentChildren;
}

/** Posts the edit with `query`, and shows the new trial. */
export function Action({ to, query, base, id, current, primary, children }: ActionProps) {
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
    <button
      class={primary ? 'primary' : undefined}
      formaction={action}
      hx-post={action}
      {...INTO_TRIAL}
      {...marks}
    >
      {children}
    </button>
  );
}
