// What every page adds to plain forms and links. All pages work without it.

/** The part of htmx's request context that is used here. */
interface HtmxContext {
  request: { method: string; body: FormData };
  response?: { status: number; headers: Headers };
  sourceElement: Element;
  text?: string;
}

export function onHtmx(name: string, listener: (context: HtmxContext, event: Event) => void): void {
  document.addEventListener(`htmx:${name}`, (event) => {
    const { ctx } = (event as CustomEvent<{ ctx?: HtmxContext }>).detail;
    if (ctx) listener(ctx, event);
  });
}

export function alertWith(message: string): void {
  document.getElementById('alert')?.replaceChildren(message);
}

const UNREACHABLE = 'The server cannot be reached.';
const MAYBE_STORED = 'The list of imports will show what was stored. Importing again is safe.';
const notSaved = (cause: string) => `Not saved. ${cause} What you entered is still here.`;

function failed({ sourceElement, request }: HtmxContext, cause: string): void {
  // A progress bar's own failure must not hide what the upload has to say.
  if (request.method === 'GET' && (sourceElement.closest('.while-busy') || !sourceElement.isConnected))
    return;
  for (const progress of sourceElement.querySelectorAll('.while-busy')) progress.replaceChildren();
  const sent = request.method === 'POST' && sourceElement.matches('form');
  // An upload is stored in batches, so a part of it may have been saved.
  if (!sent || !sourceElement.matches('[enctype]')) alertWith(sent ? notSaved(cause) : cause);
  else alertWith(cause === UNREACHABLE ? `${cause} ${MAYBE_STORED}` : cause);
}

// A failed request replaces no content, so whatever was typed stays on the page.
onHtmx('after:request', (context, event) => {
  if (context.response && context.response.status >= 400) {
    event.preventDefault();
    failed(context, (context.text ?? '').replace(/(?<!\.)$/, '.'));
  } else if (context.sourceElement.matches('form, [formaction]')) {
    alertWith('');
  }
});
onHtmx('error', (context) => failed(context, UNREACHABLE));

// By the second click of a double click, the button under the pointer may belong to the next item.
document.addEventListener(
  'click',
  (event) => {
    const button = (event.target as Element).closest('form[method=post] button:not([type=button])');
    if (!button || event.detail < 2) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

// A browser that cannot reach the server replaces the page, so a form with long text asks for the server first.
let reachable = false;
document.addEventListener(
  'submit',
  (event) => {
    const form = event.target as HTMLFormElement;
    if (reachable || !form.matches(':not([hx-post]):has(textarea)')) return;
    event.preventDefault();
    event.stopPropagation();
    void fetch('/healthz').then(
      () => {
        reachable = true;
        form.requestSubmit(event.submitter);
        reachable = false;
      },
      () => alertWith(notSaved(UNREACHABLE)),
    );
  },
  { capture: true },
);

// Reloading the page that shows a new link or token must not make another, however much later.
const address = document.querySelector<HTMLElement>('[data-address]')?.dataset.address;
if (address) history.replaceState(null, '', address);

export function openFoldsAround(element: HTMLElement): void {
  for (let fold = element.closest('details'); fold; fold = fold.parentElement?.closest('details') ?? null) {
    fold.open = true;
  }
}

/** Opens the folds around an element and brings it into view. */
export function reveal(element: HTMLElement): void {
  openFoldsAround(element);
  const event = element.closest<HTMLElement>('.event') ?? element;
  event.focus({ preventScroll: true });
  event.scrollIntoView({ block: 'center' });
}

/** Puts a part of a long conversation in place of its link. */
async function loadPart(link: HTMLAnchorElement): Promise<void> {
  if (link.ariaBusy) return;
  link.ariaBusy = 'true';
  const page = await fetch(link.href)
    .then((reply) => reply.text())
    .catch(() => '');
  const part = new DOMParser().parseFromString(page, 'text/html').querySelector(`div#${link.id}`);
  link.ariaBusy = null;
  if (part) link.replaceWith(part);
  else alertWith('This part of the conversation could not be loaded. Try again.');
}

/** `id` is that of an event, which may be in a part that is not loaded yet. */
export async function loadEvent(id: string): Promise<HTMLElement | null> {
  const index = Number(id.replace('event-', ''));
  for (const link of document.querySelectorAll<HTMLAnchorElement>('a.later')) {
    const { from, to } = link.dataset;
    if (!document.getElementById(id) && Number(from) <= index && index <= Number(to)) await loadPart(link);
  }
  return document.getElementById(id);
}

async function revealEvent(id: string): Promise<void> {
  const target = await loadEvent(id);
  if (target) reveal(target);
}

// Not every browser opens a fold for an address that points into it.
function revealAddressed(): void {
  if (location.hash.startsWith('#event-')) void revealEvent(location.hash.slice(1));
}
addEventListener('hashchange', revealAddressed);
revealAddressed();

document.addEventListener('click', (event) => {
  const clicked = event.target as Element;
  const link = clicked.closest<HTMLAnchorElement>('a[href^="#event-"], a.later');
  if (link) {
    event.preventDefault();
    void (link.matches('.later') ? loadPart(link) : revealEvent(link.hash.slice(1)));
  }
  for (const menu of document.querySelectorAll('.menu')) {
    if (!menu.contains(clicked)) menu.removeAttribute('open');
  }
});

document.addEventListener('change', ({ target }) => {
  (target as Element).closest<HTMLFormElement>('form[data-submit-on-change]')?.requestSubmit();
  // A preview, a question or an offer is about the files that were chosen before, so it is cleared.
  const form = (target as Element).closest('form');
  const stale = (target as Element).matches('[type=file]')
    ? '#append-offer, #preview, .asked'
    : '#append-offer';
  for (const part of form?.querySelectorAll(stale) ?? []) part.replaceChildren();
});

// Keeps the rule editor's line numbers level with its text where the browser cannot grow the box.
document.getElementById('source')?.addEventListener('scroll', ({ target }) => {
  document.querySelector('.gutter')?.scrollTo(0, (target as Element).scrollTop);
});

// A button with data-copy="ID" copies that element's text. Plain HTTP has no clipboard, so it is selected too.
document.addEventListener('click', ({ target }) => {
  const button = (target as Element).closest<HTMLElement>('[data-copy]');
  const source = document.getElementById(button?.dataset.copy ?? '');
  if (!button || !source) return;
  getSelection()?.selectAllChildren(source);
  void navigator.clipboard?.writeText(source.textContent).then(
    () => button.replaceChildren('Copied'),
    () => {},
  );
});
