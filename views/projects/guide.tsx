// The four stages of a new project, with those that are done ticked off.
const STAGES = [
  ['Import', 'Bring in your agent’s logs'],
  ['Label', 'Say which claims hold'],
  ['Measure', 'Learn what the detector misses'],
  ['Improve', 'Take a suggested edit'],
] as const;

export type Stage = (typeof STAGES)[number][0];

export function Guide({ stage }: { stage: Stage }) {
  const current = STAGES.findIndex(([name]) => name === stage);
  return (
    <ol class="guide" aria-label="Getting started">
      {STAGES.map(([name, purpose], index) => (
        <li
          class={index < current ? 'done' : undefined}
          aria-current={index === current ? 'step' : undefined}
        >
          <b>{name}</b>
          {index < current && <span class="unseen">, done</span>}
          <small>{purpose}</small>
        </li>
      ))}
    </ol>
  );
}
