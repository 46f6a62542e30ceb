import { createHmac, randomUUID } from 'node:crypto';
import { sha256 } from '../../core/hash.js';
import type { Db } from '../../platform/database/database.js';
import {
  addressesFor,
  type OutboundSettings,
  type WebhookSettings,
} from '../../platform/outbound-settings.js';
import { postJson } from '../../platform/post-json.js';
import { describeChange, describeSource, describeWindow, type AlertChange } from './alert.js';
import { selectChange } from './queries/changes.js';
import {
  claimUnannounced,
  hasUnannounced,
  insertDelivery,
  selectNextDeliveries,
  selectPendingDelivery,
  updateDelivery,
} from './queries/deliveries.js';

/** The wait between attempts starts at a few seconds and doubles, so the last attempt is after one to two hours. */
export const ATTEMPTS = 12;

/** Creates a delivery for each new change and each of its addresses, and returns the deliveries to send next. */
export async function dueDeliveries(db: Db, settings: WebhookSettings): Promise<{ job: string }[]> {
  if (await hasUnannounced(db)) {
    await db.transaction().execute(async (inner) => {
      for (const { id, project } of await claimUnannounced(inner)) {
        for (const url of addressesFor(settings, project)) {
          await insertDelivery(inner, { change_id: id, address: sha256(url), host: new URL(url).host });
        }
      }
    });
  }
  return selectNextDeliveries(db);
}

/** One attempt. It throws if there should be another. */
export async function deliver(db: Db, { webhooks, origin }: OutboundSettings, job: string): Promise<void> {
  const delivery = await selectPendingDelivery(db, job);
  if (!delivery) return;
  const { project, host, address } = delivery;
  const url = addressesFor(webhooks, project).find((known) => sha256(known) === address);
  const message = messageFor(project, await selectChange(db, delivery.change_id), origin);
  const problem = webhooks && url ? await send(webhooks, url, job, message) : 'it is no longer configured';
  const attempts = delivery.attempts + 1;
  const state = problem ? (attempts < ATTEMPTS ? 'pending' : 'failed') : 'delivered';
  await updateDelivery(db, job, { state, attempts, problem: problem ?? null });
  if (state === 'pending') throw new Error(`The webhook to ${host} was not delivered: ${problem}.`);
}

/** Sends one message to each of the project's addresses, with no second attempt. */
export async function sendTest(settings: WebhookSettings, project: string) {
  const message = {
    text: `A test from Saydo. Alerts of the project ${project} will arrive here.`,
    type: 'test',
    project,
  };
  const outcomes = [];
  for (const url of addressesFor(settings, project)) {
    outcomes.push({
      host: new URL(url).host,
      problem: (await send(settings, url, randomUUID(), message)) ?? null,
    });
  }
  return outcomes;
}

/** Slack shows `text`, and ignores the other fields. No words of a conversation are in it. */
function messageFor(project: string, change: AlertChange, origin?: string) {
  const { alert, state, at, window } = change;
  const url = origin ? `${origin}/projects/${project}/alerts` : null;
  const lines = [
    `${describeChange(change)}: ${window.detector} in ${project}`,
    [describeWindow(window), describeSource(change, asCode)].join(' ').trim(),
  ];
  const text = [...lines.map(escapeForSlack), ...(url ? [`<${url}|Open the alerts>`] : [])].join('\n');
  return { text, type: `alert.${state}`, timestamp: at.toISOString(), project, alert, window, url };
}

/** A release's name comes from a trace. As code, it can neither be a link nor mention anybody. */
function asCode(text: string): string {
  return `\`${text.replaceAll('`', "'")}\``;
}

function escapeForSlack(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** Signed as Standard Webhooks are. Every attempt has the same id. */
function send({ key }: WebhookSettings, url: string, id: string, message: object) {
  const [body, timestamp] = [JSON.stringify(message), String(Math.floor(Date.now() / 1000))];
  const signature = createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64');
  return postJson(url, body, {
    'webhook-id': id,
    'webhook-timestamp': timestamp,
    'webhook-signature': `v1,${signature}`,
  });
}
