import type { DiffLine } from '../../server/core/detector.js';

/** With `context`, unchanged lines further than that from a change are left out. */
export function Diff({ lines, context = lines.length }: { lines: DiffLine[]; context?: number }) {
  const changed = lines.flatMap(({ change }, index) => (change === 'kept' ? [] : index));
  if (!changed.length) return <p class="muted">The rule files are the same.</p>;
  const shown = lines.map((_, index) => changed.some((at) => Math.abs(at - index) <= context));
  return (
    <pre class="code diff">
      {lines.map(({ change, text }, index) => {
        if (!shown[index]) return (shown[index - 1] ?? true) && <span class="muted">{'  …'}</span>;
        if (change === 'added') return <ins>+ {text}</ins>;
        return change === 'removed' ? <del>− {text}</del> : <span>{`  ${text}`}</span>;
      })}
    </pre>
  );
}
