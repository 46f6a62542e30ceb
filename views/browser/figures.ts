// Lets the evaluation page's charts and slider fill in its threshold. Without a script, it is typed.
import { onHtmx } from './app.js';

/** The step of the curve, or the bar of the histogram, that is nearest to the pointer. */
function pointedAt({ target, clientX, clientY }: MouseEvent): SVGElement | undefined {
  const marks = (target as Element)
    .closest('.choosable svg')
    ?.querySelectorAll<SVGElement>('[data-threshold]');
  const distance = (mark: SVGElement) => {
    const { left, right, top, bottom } = mark.getBoundingClientRect();
    return Math.hypot(
      Math.max(left - clientX, 0, clientX - right),
      Math.max(top - clientY, 0, clientY - bottom),
    );
  };
  return [...(marks ?? [])].map((mark) => ({ mark, away: distance(mark) })).sort((a, b) => a.away - b.away)[0]
    ?.mark;
}

let pointed: SVGElement | undefined;

document.addEventListener('pointermove', (event) => {
  const mark = pointedAt(event);
  if (mark === pointed) return;
  pointed?.classList.remove('pointed');
  pointed?.closest('figure')?.removeAttribute('data-reading');
  mark?.classList.add('pointed');
  mark?.closest('figure')?.setAttribute('data-reading', mark.textContent ?? '');
  pointed = mark;
});

const slider = document.querySelector<HTMLInputElement>('#threshold');
const field = document.querySelector<HTMLInputElement>('#exact-threshold');

if (slider && field) {
  // The mistakes above the slider change with it, and must not move it from under the pointer.
  let top = 0;
  onHtmx('before:swap', () => (top = slider.getBoundingClientRect().top));
  onHtmx('after:swap', () => scrollBy(0, slider.getBoundingClientRect().top - top));
  slider.addEventListener('input', () => {
    const digits = 3 - Math.round(Math.log10(Number(slider.max) - Number(slider.min)));
    field.value = String(Number(slider.valueAsNumber.toFixed(digits)));
  });
  field.addEventListener('input', () => (slider.value = field.value));
  document.addEventListener('click', (event) => {
    const threshold = pointedAt(event)?.dataset.threshold;
    if (threshold === undefined) return;
    field.value = threshold;
    field.dispatchEvent(new Event('input', { bubbles: true }));
  });
}
