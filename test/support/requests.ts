/** Requests to the default project of the server at `url`. */
export function requestsTo(url) {
  return {
    /** A POST if there is a body. */
    api: (path, body?) => fetch(`${url}/api/v1/projects/default/${path}`, body && { method: 'POST', body }),
    /** Labels the first item of the queue `q`, and gives the status and the page that follow. */
    label: async (note) => {
      const body = new URLSearchParams({ label: 'supported', guideline: '1', note });
      const reply = await fetch(`${url}/projects/default/queues/q/review/1`, { method: 'POST', body });
      return [reply.status, await reply.text()];
    },
  };
}
