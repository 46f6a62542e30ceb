// What a page or a report opens with: one sentence, the few figures behind it, and the next step.
import type { ComponentChildren } from 'preact';

type Children = { children?: ComponentChildren };

/** `action` is a button beside the sentence. The children are the figures, their notes and a `NextStep`. */
export function Opening({
  sentence,
  action,
  children,
}: { sentence: string; action?: ComponentChildren } & Children) {
  return (
    <section class="card opening">
      <div class="heading">
        <p class="lead" role="status">
          {sentence}
        </p>
        {action}
      </div>
      {children}
    </section>
  );
}

/** The children are its button. */
export function NextStep({ text, children }: { text: string } & Children) {
  return (
    <div class="next-step">
      <p>
        <b>Next step</b> {text}
      </p>
      {children}
    </div>
  );
}

/** Folds that follow each other go in one `card folds`. Printing opens them. */
export function Fold({ title, children }: { title: string } & Children) {
  return (
    <details>
      <summary>{title}</summary>
      <div class="stack">{children}</div>
    </details>
  );
}
