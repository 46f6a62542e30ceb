import type { Erasure } from '../../server/core/privacy.js';
import { Empty, Time } from '../shared/basics.js';
import { Form } from '../shared/form.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { withQuery } from '../shared/paths.js';

/** Shown in place of an erased conversation. */
export function ErasedNotice({ erased }: { erased: Erasure }) {
  return (
    <Empty title={erased.expired ? 'Content expired' : 'Content erased'}>
      <p class="muted">
        {erased.expired ? 'The retention period ended' : 'It was erased on request'},{' '}
        <Time value={erased.at} />. Its id, verdicts and labels remain.
      </p>
    </Empty>
  );
}

/** Leads to the page that asks before erasing. Only admins see it. */
export function EraseLink({ id }: { id: string }) {
  const [paths, can] = [usePaths(), useCan()];
  if (!can('manage')) return null;
  return (
    <a class="button" href={withQuery(paths.at('privacy', 'erase'), { ids: id })}>
      Erase…
    </a>
  );
}

/** For a form that sets a project up. Its handler calls `startMasking` if `mask` is sent. */
export function MaskingOffer({ checked }: { checked?: boolean }) {
  return (
    <Choice name="mask" checked={checked} title="Mask personal data">
      Names, addresses and card numbers become tokens before anything is stored, as secrets do by default.
    </Choice>
  );
}

/** The same offer for a project that exists and is still empty. */
export function MaskingCard({ masks }: { masks: boolean }) {
  const [paths, can] = [usePaths(), useCan()];
  if (!can('manage')) return null;
  return (
    <Form class="card masking-card" action={paths.at('privacy', 'start')}>
      <div>
        <h2>{masks ? 'Masking is on' : 'Real customers in your logs?'}</h2>
        <p class="muted">
          {masks
            ? 'Private values become tokens before anything is stored.'
            : 'Secrets become tokens by default, before anything is stored. Personal data can too.'}{' '}
          <a href={paths.at('privacy')}>Privacy settings</a>
        </p>
      </div>
      {!masks && <button>Mask personal data</button>}
    </Form>
  );
}

export function Choice(props: { name: string; title: string; checked?: boolean; children: string }) {
  return (
    <label class="privacy-choice">
      <input type="checkbox" name={props.name} checked={props.checked} />
      <span>
        <strong>{props.title}</strong> <small class="muted">{props.children}</small>
      </span>
    </label>
  );
}
