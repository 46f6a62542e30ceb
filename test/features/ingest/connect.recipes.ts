// Installs and runs what the Connect page prints for Node.js. It needs the npm registry.
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { beforeAll, expect, test } from 'vitest';
import { SDKS, TOKEN_PLACEHOLDER } from '../../../views/ingest/sdk-recipes.js';
import { scratchFolder } from '../../support/cleanup.js';
import { bearer, member } from '../../support/people.js';
import { listen, useServer } from '../../support/server.js';
import { freshScope, serverOn } from '../../support/visitor.js';

const [ASK, CLAIM] = ['Please refund order_42.', 'Your refund is complete.'];
const CALL = { name: 'issue_refund', arguments: '{"order_id":"order_42"}' };

// The agent's own code, which stands above the pasted lines.
const CONVERSATION = `
const [sessionId, state, stream] = process.argv.slice(2);
const messages = [{ role: 'user', content: '${ASK}' }];
const parameters = { type: 'object', properties: { order_id: { type: 'string' } } };
`;

const openAiAgent = (client) => `
import { OpenAI as Client } from 'openai';
async function runTurn() {
  const tools = [{ type: 'function', function: { name: 'issue_refund', parameters } }];
  for (;;) {
    const reply = await ${client}.chat.completions.create({ model: 'stand-in', messages, tools, stream: !!stream });
    for await (const { choices } of stream ? reply : [reply]) messages.push(choices[0].delta ?? choices[0].message);
    const [call] = messages.at(-1).tool_calls ?? [];
    if (!call) return;
    messages.push({ role: 'tool', tool_call_id: call.id, content: JSON.stringify({ state }) });
  }
}
`;

const VERCEL_AGENT = `
import { openai } from '@ai-sdk/openai';
import { jsonSchema } from 'ai';
const model = openai.chat('stand-in');
const tools = { issue_refund: { inputSchema: jsonSchema(parameters), execute: async () => ({ state }) } };
`;

const AGENTS = [
  { sdk: 'opentelemetry', title: 'Node.js', code: openAiAgent('new Client()') },
  { sdk: 'openinference', title: 'Node.js', code: openAiAgent('new Client()') },
  { sdk: 'openllmetry', title: 'Node.js', code: openAiAgent('new Client()') },
  { sdk: 'vercel', title: 'AI SDK 7', code: VERCEL_AGENT, dependencies: { '@ai-sdk/openai': '4' } },
  { sdk: 'vercel', title: 'AI SDK 6', code: VERCEL_AGENT, dependencies: { '@ai-sdk/openai': '3' } },
  { sdk: 'langfuse', title: 'Node.js', code: openAiAgent('openai') },
];

/** A model that calls the tool, and then claims success whatever it answered. It also takes Langfuse's own copy. */
async function standIn(request, response) {
  if (request.url !== '/chat/completions') return void request.resume().on('end', () => response.end('{}'));
  const { messages, stream } = await json(request);
  const answered = messages.some(({ role }) => role === 'tool');
  const call = { index: 0, id: 'call_1', type: 'function', function: CALL };
  const message = {
    role: 'assistant',
    ...(answered ? { content: CLAIM } : { content: null, tool_calls: [call] }),
  };
  const reply = JSON.stringify({
    id: `reply-${answered}`,
    created: 1,
    model: 'stand-in',
    choices: [
      { index: 0, [stream ? 'delta' : 'message']: message, finish_reason: answered ? 'stop' : 'tool_calls' },
    ],
    usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 },
  });
  response
    .writeHead(200, { 'content-type': stream ? 'text/event-stream' : 'application/json' })
    .end(stream ? `data: ${reply}\n\ndata: [DONE]\n\n` : reply);
}

const bench = useServer();
let sites, agentEnv;

beforeAll(async () => {
  const [alone, team] = [await bench.project(), await freshScope()];
  const token = (await bearer(team, 'ingest')).authorization.replace('Bearer ', '');
  sites = [
    { url: bench.url, project: alone.project.name, state: 'pending', verdict: 'unsupported' },
    {
      url: await serverOn(team.db),
      project: team.project.name,
      token,
      page: (await member(team, 'ada', 'admin')).headers,
      api: await bearer(team, 'read'),
      state: 'completed',
      stream: true,
      verdict: 'supported',
    },
  ];
  const vendor = `http://127.0.0.1:${await listen(createServer((...exchange) => void standIn(...exchange)))}`;
  // The agent inherits no key or address of whoever runs the test.
  agentEnv = {
    PATH: process.env.PATH,
    OPENAI_BASE_URL: vendor,
    OPENAI_API_KEY: 'none',
    LANGFUSE_BASE_URL: vendor,
    LANGFUSE_PUBLIC_KEY: 'none',
    LANGFUSE_SECRET_KEY: 'none',
    TRACELOOP_TELEMETRY: 'false',
  };
});

/** The page's snippets by title, with the token filled in as the page asks. */
async function printed({ url, project, page, token }, sdk) {
  const html = await (await fetch(`${url}/projects/${project}/connect?sdk=${sdk}`, { headers: page })).text();
  const snippets = [...html.matchAll(/<figcaption>([^<]+).*?<pre[^>]*>([^<]+)/g)].map(([, title, code]) => [
    title,
    code
      .replace(/&(quot|lt|amp);/g, (_, name) => ({ quot: '"', lt: '<', amp: '&' })[name])
      .replace(TOKEN_PLACEHOLDER, token),
  ]);
  return Object.fromEntries(snippets);
}

const shell = (script, cwd, env) => promisify(execFile)('sh', ['-ec', script], { cwd, env });

test('every recipe for Node.js has an agent here', async () => {
  const recipes = [];
  for (const sdk of SDKS) {
    for (const [title, code] of Object.entries(await printed(sites[0], sdk)))
      if (/^import .*;$/m.test(code)) recipes.push({ sdk, title });
  }
  expect(AGENTS).toMatchObject(recipes);
});

test.concurrent.each(AGENTS)(
  'an agent that pastes $sdk, $title and then exits is checked',
  async ({ sdk, title, code, dependencies }) => {
    const folder = scratchFolder();
    writeFileSync(join(folder, 'package.json'), JSON.stringify({ type: 'module', dependencies }));
    writeFileSync(join(folder, '.npmrc'), 'ignore-scripts=true\naudit=false\nprefer-offline=true\n');
    const npmEnv = Object.entries(process.env).filter(
      ([name]) => !/^npm_(?!config_(registry|cache|userconfig))/.test(name),
    );
    await shell((await printed(sites[0], sdk))[`${title}: set up`], folder, Object.fromEntries(npmEnv));

    for (const site of sites) {
      const [snippets, id] = [await printed(site, sdk), `${sdk}-${title.replace(/\W/g, '')}`];
      writeFileSync(join(folder, 'agent.js'), CONVERSATION + code + snippets[title]);
      const start = `${snippets.Environment ?? ''}\nnode agent.js ${id} ${site.state} ${site.stream ?? ''}`;
      expect((await shell(start, folder, agentEnv)).stderr).toBe('');

      const address = `${site.url}/api/v1/projects/${site.project}/interactions/${id}`;
      const found = await (await fetch(address, { headers: site.api })).json();
      expect(found.record?.events).toMatchObject([
        { type: 'message', role: 'user', text: ASK },
        { type: 'tool_call', name: 'issue_refund', arguments: { order_id: 'order_42' } },
        { type: 'tool_result', content: { state: site.state } },
        { type: 'message', role: 'assistant', text: CLAIM },
      ]);
      expect(found.record.attributes).not.toHaveProperty(['saydo.gaps']);
      expect(found.results).toContainEqual(
        expect.objectContaining({ detector: 'completion@1', verdict: site.verdict }),
      );
    }
  },
);
