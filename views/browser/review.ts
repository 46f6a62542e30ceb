// The review page's keys. Most of them press the control that names them in `data-key`.
import { alertWith, onHtmx, reveal } from './app.js';

const all = <T extends HTMLElement>(selector: string) => [...document.querySelectorAll<T>(selector)];
let shownAt = 0;

/** A note that was begun while the last answer was still being saved. */
let earlyNote: string | undefined;

/** Never takes the focus from the note box, or the rest of the note would be read as shortcuts. */
function focus(element: HTMLElement | null): void {
  if (!(document.activeElement instanceof HTMLTextAreaElement)) element?.focus({ preventScroll: true });
}

/** Much shorter than a lease, so that it is renewed in time even in a hidden tab, whose timers run once a minute. */
const RENEW_MS = 60_000;

async function renewLease(): Promise<void> {
  const review = document.getElementById('review');
  if (!review?.dataset.lease) return;
  const reply = await fetch(review.dataset.lease, {
    method: 'POST',
    headers: { 'HX-Request': 'true' },
  }).catch(() => {});
  // Any other failure shows when the answer is sent.
  if (reply?.status === 409 && review.isConnected) alertWith(await reply.text());
}
setInterval(() => void renewLease(), RENEW_MS);
document.addEventListener('visibilitychange', () => document.hidden || void renewLease());

function onItemShown(): void {
  shownAt = performance.now();
  if (document.querySelector('#review:not([data-held])')) void renewLease();
  const chat = document.getElementById('chat');
  focus(chat);
  // Start at the last claim, or else at the agent's last words, if the conversation scrolls by itself.
  const claim = all('#chat mark').at(-1) ?? all('#chat .message.assistant').at(-1);
  if (chat && claim)
    chat.scrollTop += claim.getBoundingClientRect().bottom - chat.getBoundingClientRect().bottom + 120;
  window.scrollTo(0, 0);
  document.getElementById('announcer')?.replaceChildren(
    all('#saved, .review .about, .review .empty h2, .solution > div')
      .map((part) => part.textContent)
      .join('. '),
  );
}

function currentEvent(): HTMLElement | undefined {
  return document.activeElement?.closest<HTMLElement>('.event') ?? undefined;
}

function move(by: number): void {
  const events = all('.event');
  const current = currentEvent();
  const next = current ? events[events.indexOf(current) + by] : events.at(by > 0 ? 0 : -1);
  if (next) reveal(next);
}

function toggle(radio: HTMLInputElement | null | undefined): void {
  if (radio) radio.checked = !radio.checked;
}

const MOVES: Partial<Record<string, () => void>> = {
  j: () => move(1),
  k: () => move(-1),
  m() {
    // With no event chosen, the last claim is the likely one.
    const event = currentEvent() ?? all('#chat mark').at(-1)?.closest<HTMLElement>('.event');
    toggle(event?.querySelector<HTMLInputElement>('.mark input'));
    if (event) reveal(event);
  },
  c() {
    const message = currentEvent() ?? all('#chat .message.assistant').at(-1);
    toggle(message?.querySelector<HTMLInputElement>('.missed input'));
    if (message) reveal(message);
  },
  x() {
    const folds = all<HTMLDetailsElement>('#chat details');
    const open = folds.some((fold) => !fold.open);
    for (const fold of folds) fold.open = open;
  },
};

document.addEventListener('keydown', (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target instanceof HTMLTextAreaElement) {
    if (event.key === 'Escape') document.getElementById('chat')?.focus({ preventScroll: true });
    return;
  }
  const key = event.key.toLowerCase();
  const saving = document.querySelector('#review.htmx-request');
  if (earlyNote !== undefined || (saving && key === 'n')) {
    if (event.key.length !== 1) return;
    event.preventDefault();
    earlyNote = earlyNote === undefined ? '' : earlyNote + event.key;
    return;
  }
  const control = all('#review [data-key]').find(({ dataset }) => dataset.key === key);
  const action = event.key.length === 1 ? MOVES[key] : undefined;
  if (!control && !action) return;
  event.preventDefault();

  // A held key, or one pressed while saving or behind a panel, would act on an item that nobody is looking at.
  const panel = document.querySelector('[popover]:popover-open');
  if (panel && !control?.hasAttribute('popovertarget')) return;
  if (saving) return;
  if (action) return action();
  if (event.repeat) return;
  if (control instanceof HTMLTextAreaElement) control.focus();
  else if (control instanceof HTMLInputElement) toggle(control);
  else if (control instanceof HTMLSelectElement)
    control.selectedIndex = (control.selectedIndex + 1) % control.length;
  else control?.click();
});

// The second click of a double click would land on the next item's button.
document.addEventListener(
  'click',
  (event) => {
    const again = event.detail > 1 && (event.target as Element).closest('#review form button');
    if (again && performance.now() - shownAt < 400) event.preventDefault();
  },
  true,
);

// Focus lets the arrow keys scroll a long guideline.
document.addEventListener(
  'toggle',
  ({ target }) => {
    if (!(target as Element).matches('[popover]')) return;
    focus(document.querySelector<HTMLElement>('[popover]:popover-open') ?? document.getElementById('chat'));
  },
  true,
);

onHtmx('config:request', ({ request }) => {
  document.getElementById('saved')?.replaceChildren();
  // A delayed CSS transition would also work, but it makes the browser repaint the answers on every label.
  const review = document.getElementById('review');
  setTimeout(() => review?.classList.add('slow'), 200);
  if (request.body.has('seconds'))
    request.body.set('seconds', ((performance.now() - shownAt) / 1000).toFixed(1));
});
onHtmx('after:swap', onItemShown);

function resumeNote(): void {
  const note = document.querySelector('textarea');
  if (note && earlyNote !== undefined) {
    note.value += earlyNote;
    note.focus();
  }
  earlyNote = undefined;
}
// Once the item is replaced its form is gone, so the end of a successful request never reaches the document.
for (const moment of ['after:swap', 'finally:request']) onHtmx(moment, resumeNote);

onItemShown();
