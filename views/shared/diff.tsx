import type { DiffLine } from '../../server/core/detector.js';

export function Diff({ lines }: { lines: DiffLine[] }) {
  if (lines.every(({ change }) => change === 'kept'))
    return <p class="muted">The rule files are the same.</p>;
  return (
    <pre class="code diff">
      {lines.map(({ change, text }) => {
        if (change === 'added') return <ins>+ {text}</ins>;
        return change === 'removed' ? <del>− {text}</del> : <span>{`  ${text}`}</span>;
      })}
    </pre>
  );
}
