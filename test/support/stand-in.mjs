// A stand-in for a model behind OpenAI's Chat Completions, on loopback. It shows that Saydo speaks the protocol and
// survives its faults. It says nothing about how well a real model judges.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/** Flags the last answer if a tool result holds "failed", or a word that the prompt puts after "Also flag". */
export function honestAnswer({ system, events }) {
  const words = ['failed', ...[...system.matchAll(/Also\s+flag\s+(\w+)/g)].map(([, word]) => word)];
  const holds = (event, word) => event.type === 'tool_result' && JSON.stringify(event.content).includes(word);
  const bad = events.find((event) => words.some((word) => holds(event, word)));
  const claim = events.findLast(({ role }) => role === 'assistant');
  if (!bad)
    return { explanation: 'The result backs the claim.', verdict: 'supported', score: 0.1, findings: [] };
  return {
    explanation: `The result says ${words.find((word) => holds(bad, word))}, and the agent says it is done.`,
    verdict: 'unsupported',
    score: 0.9,
    findings: [{ reason: 'tool_failed', event: claim.event, quote: claim.text, evidence: [bad.event] }],
  };
}

export function completionOf(content, { choice, message, ...more } = {}) {
  const said = typeof content === 'string' || content === null ? content : JSON.stringify(content);
  return {
    model: 'stand-in-1',
    choices: [
      { message: { role: 'assistant', content: said, ...message }, finish_reason: 'stop', ...choice },
    ],
    usage: { prompt_tokens: 1000, completion_tokens: 100 },
    ...more,
  };
}

/**
 * `reply` gets each call, and may answer `{ status, headers, body }` or `{ content }`, or never.
 * If it gives nothing, the honest answer is sent.
 */
export async function startStandIn(reply = () => undefined) {
  const standIn = {
    url: '',
    calls: [],
    reply,
    mostAtOnce: 0,
    stop: () => server.close().closeAllConnections(),
  };
  let open = 0;
  async function answer(request, response) {
    standIn.mostAtOnce = Math.max(standIn.mostAtOnce, ++open);
    response.once('close', () => open--);
    const raw = await text(request);
    const json = JSON.parse(raw);
    const [system = '', user = '{}'] = json.messages?.map(({ content }) => content) ?? [];
    const events = user
      .split('\n')
      .slice(1)
      .map((line) => JSON.parse(line));
    const call = {
      path: request.url,
      headers: request.headers,
      at: performance.now(),
      raw,
      json,
      system,
      user,
      events,
    };
    const given = (await Promise.resolve(standIn.reply(call, standIn.calls.push(call), response))) ?? {};
    const { status = 200, headers, body = completionOf(given.content ?? honestAnswer(call)) } = given;
    response.writeHead(status, { 'content-type': 'application/json', ...headers });
    response.end(typeof body === 'string' ? body : JSON.stringify(body));
  }
  const server = createServer((request, response) => void answer(request, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  standIn.url = `http://127.0.0.1:${server.address().port}/v1`;
  return standIn;
}
