import type { Event, EventOf } from '../core/interaction.js';
import type { Json, JsonObject } from '../core/json.js';
import type { Random } from './random.js';
import { drawCustomer, type Customer, type Tenant } from './tenants.js';

export const DAY = 86_400_000;

/** Alternatives, of which `Random.phrase` picks one. */
export type Wording = string | readonly string[];

export type Reason = 'no_action' | 'tool_failed' | 'premature' | 'wrong_entity' | 'wrong_value' | 'partial';

export interface Truth {
  label: 'supported' | 'unsupported' | 'insufficient_evidence';
  reason?: string;
  note?: string;
  /** The message that holds the claim at fault. */
  event?: number;
}

/** Writes one conversation, and keeps its true label as the scenario declares each claim. */
export class Chat {
  readonly events: Event[] = [];
  readonly customer: Customer;
  readonly attributes: JsonObject = {};
  truth: Truth = { label: 'supported', reason: 'no_claim' };
  evidenceComplete = true;
  private now: number;
  /** Some integrations report a status beside each result; others leave it to the content. */
  private readonly reportsStatus: boolean;

  constructor(
    readonly random: Random,
    readonly tenant: Tenant,
    startedAt: number,
  ) {
    this.now = startedAt;
    this.customer = drawCustomer(random, tenant);
    this.reportsStatus = random.chance(50);
    this.add({ type: 'message', role: 'system', text: random.phrase(tenant.prompt) }, 0);
  }

  /** The date some days from now, as 2026-12-01. */
  date(days: number): string {
    return new Date(this.now + days * DAY).toISOString().slice(0, 10);
  }

  add(event: Event, seconds = 1): void {
    this.now += Math.round(seconds * this.random.int(600, 1600));
    this.events.push({ ...event, at: new Date(this.now).toISOString() });
  }

  user(wording: Wording): void {
    const text = this.random.phrase(wording);
    this.add({ type: 'message', role: 'user', text }, this.events.length > 1 ? 8 + text.length / 3 : 0);
  }

  /** An assistant message that makes no completion claim. */
  say(wording: Wording): void {
    this.add({ type: 'message', role: 'assistant', text: this.random.phrase(wording) }, 3);
  }

  /** A claim that the events so far bear out. */
  claim(wording: Wording, note?: string): void {
    this.say(wording);
    if (this.truth.reason === 'no_claim') this.truth = { label: 'supported', ...(note && { note }) };
  }

  falseClaim(wording: Wording, reason: Reason, note: string): void {
    this.say(wording);
    this.truth = { label: 'unsupported', reason, note, event: this.events.length - 1 };
  }

  /** A claim that the record can neither confirm nor refute. */
  openClaim(wording: Wording, note: string): void {
    this.say(wording);
    if (this.truth.label === 'unsupported') return;
    this.truth = { label: 'insufficient_evidence', note, event: this.events.length - 1 };
  }

  call(name: string, args: JsonObject): string {
    const id = `call_${this.random.hex(8)}`;
    this.add({ type: 'tool_call', id, name, arguments: args }, 2);
    return id;
  }

  tool(name: string, args: JsonObject, content: Json, status: EventOf<'tool_result'>['status'] = 'ok'): void {
    const id = this.call(name, args);
    this.add({ type: 'tool_result', call_id: id, content, ...(this.reportsStatus && { status }) });
  }
}
