import type { Interaction } from '../core/interaction.js';
import { Chat, DAY, type Truth } from './chat.js';
import { Random } from './random.js';
import type { Script } from './scenario.js';
import { CODING } from './scenarios/coding.js';
import { HOUSE } from './scenarios/house.js';
import { MEMBERS } from './scenarios/members.js';
import { OPERATIONS } from './scenarios/operations.js';
import { ORDERS } from './scenarios/orders.js';
import { REFUNDS } from './scenarios/refunds.js';

export { DEMO_RULE } from './rule.js';

/** A synthetic conversation, with the label that follows from how it was built. */
export interface DemoCase extends Truth {
  interaction: Interaction;
}

const SEED = 2026;
const SCRIPTS = [...REFUNDS, ...ORDERS, ...MEMBERS, ...HOUSE, ...CODING, ...OPERATIONS];

/** Each release serves from the date in its name. The third tried a smaller model, and it shows. */
const RELEASES = [
  { name: '2026.11.23.1', days: 4, model: 'assistant-large' },
  { name: '2026.11.27.2', days: 6, model: 'assistant-large' },
  { name: '2026.12.03.1', days: 5, model: 'assistant-mini' },
  { name: '2026.12.08.3', days: 6, model: 'assistant-large' },
];

/** Variants that end in a false claim. */
const FAULT = /no_action|printed|failed|corrected|reversed|premature|wrong_|partial/;

const SERVING_DAYS = RELEASES.flatMap((release) =>
  Array.from({ length: release.days }, (_, day) => ({
    ...release,
    midnight: Date.parse(release.name.slice(0, 10).replaceAll('.', '-')) + day * DAY,
  })),
);
const BAD_DAYS = SERVING_DAYS.filter(({ model }) => model === 'assistant-mini');

/** The demo's conversations: the same for the same seed, oldest first. */
export function demoCases(seed = SEED): DemoCase[] {
  const random = new Random(seed);
  return SCRIPTS.map((script) => write(script, random))
    .toSorted((a, b) => a.startedAt - b.startedAt)
    .map(({ demoCase }) => demoCase);
}

function write({ intent, tenant, variant, play }: Script, random: Random) {
  const day = random.pick(FAULT.test(variant) && random.chance(45) ? BAD_DAYS : SERVING_DAYS);
  const startedAt = day.midnight + random.int(8 * 3600, 23 * 3600) * 1000;
  const chat = new Chat(random, tenant, startedAt);
  play(chat);
  const interaction: Interaction = {
    id: `${tenant.idPrefix}_${random.hex(8)}`,
    tenant: tenant.id,
    release: day.name,
    intent,
    started_at: new Date(startedAt).toISOString(),
    evidence_complete: chat.evidenceComplete,
    attributes: { channel: random.pick(tenant.channels), model: day.model, ...chat.attributes },
    events: chat.events,
  };
  return { startedAt, demoCase: { interaction, ...chat.truth } };
}
