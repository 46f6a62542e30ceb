// The rule workshop.
import { onHtmx } from './app.js';

const source = document.querySelector<HTMLTextAreaElement>('#source');
let submitted = false;

// An edit exists only in this page, so warn before leaving it.
addEventListener('beforeunload', (event) => {
  const refused = document.querySelector('.bench [role=alert]');
  const proposed = /\/(apply|use)$/.test(location.pathname);
  if (!submitted && (refused || proposed || source?.value !== source?.defaultValue)) event.preventDefault();
});
source?.form?.addEventListener('submit', () => (submitted = true));

let pressed: Element | undefined;
onHtmx('before:request', ({ sourceElement }) => {
  if (sourceElement.closest('#trial')) pressed = sourceElement;
});

const trial = document.getElementById('trial');
if (trial) {
  new MutationObserver(() => {
    // Repeated beside the editor, which stays in view while the mistakes scroll.
    const said = trial.querySelector('.lead:has(+ .tallies)');
    document.getElementById('trial-said')?.replaceChildren(said?.textContent ?? '');
    // A corrected case is removed from the list, which loses the focus. Move it to the Undo button.
    if (pressed?.matches('.corrections *')) document.getElementById('undo')?.focus({ preventScroll: true });
  }).observe(trial, { childList: true });
}
