// Keeps an answer's note, reason and marks in the tab until they are saved with a label.
import { loadEvent, onHtmx, openFoldsAround } from './app.js';

/** The controls whose value is an event's number. */
const MARKS = ['event', 'missed_claims'];

let open: { form: HTMLFormElement; key: string; saved: string } | undefined;
let sent: { key: string; draft: string } | undefined;

function controlsOf(form: HTMLFormElement) {
  return ([...form.elements] as HTMLInputElement[]).filter(
    ({ name, type }) => name && type !== 'hidden' && type !== 'submit',
  );
}

const isTicked = ({ type }: HTMLInputElement) => type === 'radio' || type === 'checkbox';

function read(form: HTMLFormElement): string {
  const filled = controlsOf(form).filter(
    (control) => control.value && (!isTicked(control) || control.checked),
  );
  return new URLSearchParams(filled.map(({ name, value }) => [name, value])).toString();
}

function fill(form: HTMLFormElement, draft: URLSearchParams): void {
  for (const control of controlsOf(form)) {
    if (isTicked(control)) control.checked = draft.getAll(control.name).includes(control.value);
    else control.value = draft.get(control.name) ?? '';
  }
}

/** A mark may be in a part of a long conversation that is not on the page. Returns whether any was. */
function fillUnloaded(form: HTMLFormElement, draft: URLSearchParams): boolean {
  const controlOf = ([name, value]: [string, string]) =>
    controlsOf(form).find((control) => control.name === name && control.value === value);
  const marks = [...draft].filter((mark) => MARKS.includes(mark[0]) && !controlOf(mark));
  void (async () => {
    for (const mark of marks) {
      if (form.isConnected) await loadEvent(`event-${mark[1]}`);
      const control = controlOf(mark);
      if (!control) continue;
      control.checked = true;
      openFoldsAround(control);
      keepDraft();
    }
  })();
  return marks.length > 0;
}

/** A browser may refuse storage, and the page must go on without it. */
function withStorage<T>(work: (storage: Storage) => T): T | undefined {
  try {
    return work(sessionStorage);
  } catch {
    return undefined;
  }
}

export function keepDraft(): void {
  if (!open?.form.isConnected) return;
  const [{ key, saved }, draft] = [open, read(open.form)];
  withStorage((storage) => (draft === saved ? storage.removeItem(key) : storage.setItem(key, draft)));
}

/** Call it for each new item. Returns whether the form now differs from a label that is saved. */
export function restoreDraft(): boolean {
  // What was typed while the label was on its way is not in that label.
  withStorage((storage) => sent && storage.getItem(sent.key) === sent.draft && storage.removeItem(sent.key));
  [open, sent] = [undefined, undefined];
  const form = document.querySelector<HTMLFormElement>('form#answer');
  if (!form) return false;

  const key = JSON.stringify([
    form.closest<HTMLElement>('#review')?.dataset.person,
    form.getAttribute('action'),
  ]);
  const isLabelled = form.hasAttribute('data-labelled');
  open = { form, key, saved: isLabelled ? read(form) : '' };
  const draft = withStorage((storage) => storage.getItem(key));
  if (typeof draft === 'string') fill(form, new URLSearchParams(draft));
  const isLoading = fillUnloaded(form, new URLSearchParams(draft ?? ''));
  if (!isLoading) keepDraft();
  return isLabelled && (isLoading || read(form) !== open.saved);
}

document.addEventListener('input', keepDraft);
onHtmx('config:request', ({ sourceElement, request }) => {
  const isLabel = sourceElement === open?.form && request.body.has('label');
  sent = open && isLabel ? { key: open.key, draft: read(open.form) } : undefined;
});
