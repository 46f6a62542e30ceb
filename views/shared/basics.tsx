import type { ComponentChildren } from 'preact';
import type { Version } from '../../server/core/detector.js';
import { versionName } from '../../server/core/names.js';
import type { Verdict } from '../../server/core/result.js';
import { toWords } from '../../server/core/text.js';
import { describeTime } from '../../server/core/time.js';

type Children = { children?: ComponentChildren };

export function Heading({ title, about, children }: { title: string; about?: ComponentChildren } & Children) {
  return (
    <div class="heading">
      <div>
        <h1>{title}</h1>
        {about && <p class="muted">{about}</p>}
      </div>
      {children && <div class="row">{children}</div>}
    </div>
  );
}

export function Card({ title, aside, children }: { title: string; aside?: ComponentChildren } & Children) {
  return (
    <section class="card">
      <div class="card-head">
        <h2>{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}

export function Empty({ title, children }: { title: string } & Children) {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

/** A table that scrolls sideways, by keyboard too, where the window is narrow. */
export function Table({ name, head, children }: { name: string; head: ComponentChildren[] } & Children) {
  return (
    <div class="scroll" role="group" aria-label={name} tabindex={0}>
      <table>
        <thead>
          <tr>
            {head.map((title) => (
              <th scope="col">{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

const TONES = {
  unsupported: 'bad',
  supported: 'good',
  insufficient_evidence: 'warn',
  no_claim: '',
  error: 'warn',
};

/** A verdict or a label. */
export function Badge({ value }: { value: Verdict }) {
  return <span class={`badge ${TONES[value]}`}>{toWords(value)}</span>;
}

export function Time({ value }: { value: Date | string }) {
  return <time datetime={new Date(value).toISOString()}>{describeTime(value)}</time>;
}

export function Field({ label, hint, children }: { label: string; hint?: string } & Children) {
  return (
    <label class="field">
      <span>
        {label} {hint && <small>{hint}</small>}
      </span>
      {children}
    </label>
  );
}

export function Problem({ message }: { message?: string }) {
  return message ? (
    <p class="notice bad" role="alert">
      {message}
    </p>
  ) : null;
}

export function Options({
  choices,
  value,
}: {
  choices: readonly (readonly [string, string])[];
  value?: string;
}) {
  return (
    <>
      {choices.map(([choice, text]) => (
        <option value={choice} selected={choice === value}>
          {text}
        </option>
      ))}
    </>
  );
}

export function VersionField(props: { label: string; name: string; versions: Version[]; value?: string }) {
  const { versions } = props;
  const choices = versions.map((version) => {
    const [name, several] = [
      versionName(version),
      versions.some((other) => other.name === version.name && other !== version),
    ];
    return [name, version.live && several ? `${name} (live)` : name] as const;
  });
  return (
    <Field label={props.label}>
      <select name={props.name} id={`field-${props.name}`}>
        <Options choices={choices} value={props.value} />
      </select>
    </Field>
  );
}

export function Hidden({
  values,
}: {
  values: Record<string, string | string[] | number | null | undefined>;
}) {
  return (
    <>
      {Object.entries(values).flatMap(([name, value]) =>
        [value ?? ''].flat().map((one) => <input type="hidden" name={name} value={one} />),
      )}
    </>
  );
}

interface PagerProps {
  page: number;
  /** If it is not known yet, `more` says whether another page follows. */
  pages?: number;
  more?: boolean;
  href: (page: number) => string;
}

export function Pager({ page, pages: known, more, href }: PagerProps) {
  const pages = known ?? page + Number(more ?? false);
  if (pages < 2 && page === 1) return null;
  return (
    <nav class="pager" aria-label="Pages">
      <span class="muted">
        Page {page}
        {known !== undefined && ` of ${Math.max(pages, 1)}`}
      </span>
      {page > 1 && (
        <a class="button" href={href(Math.max(1, Math.min(page - 1, pages)))} rel="prev">
          Previous
        </a>
      )}
      {page < pages && (
        <a class="button" href={href(page + 1)} rel="next">
          Next
        </a>
      )}
    </nav>
  );
}

/** Makes a GET form refresh one region as it changes. Without JavaScript its button loads the whole page. */
export function refreshes(region: string, action: string) {
  return {
    action,
    // After the Back button, the browser must not restore a choice that does not match the figures shown.
    autocomplete: 'off',
    'hx-get': action,
    'hx-trigger': 'submit, input delay:200ms',
    'hx-target': `#${region}`,
    'hx-select': `#${region}`,
    'hx-swap': 'outerHTML',
    'hx-replace-url': 'true',
    'hx-sync': 'this:replace',
  };
}
