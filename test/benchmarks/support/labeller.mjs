import { ask } from './saydo.mjs';

/** Labels the item in hand, and follows the redirect to the next. */
export function labeller(project) {
  const post = (path, fields) =>
    ask(`${project}/queues/sample/${path}`, { method: 'POST', body: new URLSearchParams(fields) });
  let page;
  return async () => {
    page ??= await post('start', {});
    const [, item] = /id="answer" action="[^"]*(review\/\d+)"/.exec(page);
    page = await post(item, { label: 'supported', guideline: 1 });
  };
}
