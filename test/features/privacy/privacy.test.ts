import { sql } from 'kysely';
import { describe, expect, test } from 'vitest';
import { verdictCounts } from '../../../server/features/detection/coverage.js';
import { insertResults } from '../../../server/features/detection/queries/results.js';
import { findVersion } from '../../../server/features/detection/versions.js';
import { importInteractions } from '../../../server/features/ingest/import-interactions.js';
import { mergeInteraction } from '../../../server/features/ingest/merge.js';
import { listReceipts } from '../../../server/features/ingest/receipts/import-receipts.js';
import { filterSchema } from '../../../server/features/interactions/filter.js';
import { inspectInteraction } from '../../../server/features/interactions/inspect.js';
import { listInteractions } from '../../../server/features/interactions/listing.js';
import { eraseInteractions } from '../../../server/features/privacy/erasure.js';
import { expireContent, expiryForecast } from '../../../server/features/privacy/expiry.js';
import { changePrivacy, privacyOf } from '../../../server/features/privacy/settings.js';
import { freezeReport, openReport } from '../../../server/features/reports/reports.js';
import { createQueue } from '../../../server/features/review/new-queue.js';
import { findQueue, listProgress, setClosed } from '../../../server/features/review/queues.js';
import { findRevision } from '../../../server/features/revisions/revisions.js';
import { leaveNotes } from '../../support/planted.js';
import { addReceipts, errand, exported, storedOf } from '../../support/privacy.js';
import {
  addLabels,
  addRecords,
  chat,
  evaluationOf,
  file,
  jsonLines,
  range,
  refund,
} from '../../support/records.js';
import { useWorkbench } from '../../support/workbench.js';

const bench = useWorkbench();

describe('masking', () => {
  const PLANTED = {
    first: 'Adaeze',
    last: 'Quillfeather',
    email: 'kestrel77@larkmail.org',
    card: '4111 1111 1117 4421',
    phone: '415 555 0132',
    iban: 'DE89370400440532013000',
    street: '88 Tamarack Avenue',
    password: 'velvet!otter9',
    key: `sk-${'q7'.repeat(12)}`,
    customer: 'C-99017',
    ticket: 'TCK-31337',
  };
  const { first, last, email, card, phone, iban, street, password, key, customer, ticket } = PLANTED;
  const everything = Object.values(PLANTED).join(', ');
  const VALUES = [...Object.values(PLANTED), 'larkmail', 'Tamarack', card.replaceAll(' ', '')];

  function planted(id) {
    const { events } = errand(id, {
      asks: everything,
      args: JSON.stringify({ customer_id: customer, password, card: card.replaceAll(' ', '') }),
      result: { state: 'pending', user: { name: `${first} ${last}` }, [email]: [iban, key] },
      says: `I have refunded ${ticket} to ${card}, ${first}.`,
    });
    events[3].claims = [{ action: 'refund', entity: ticket, note: everything }];
    return {
      id,
      tenant: customer,
      intent: everything,
      attributes: { phone },
      unknown: street,
      events: [
        ...events,
        {
          type: 'receipt',
          action: 'refund',
          entity: ticket,
          state: 'pending',
          tenant: customer,
          extra: email,
        },
        { type: 'retrieval', fact: `${first}'s address`, value: street },
        { type: 'handoff', id: 'h', to: email, state: 'requested', content: everything, agent: last },
      ],
    };
  }

  async function sendEverything(scope) {
    const broken = `{"events": [${email}]}\n{"events": [{"type": "${password}"}]}\n`;
    const records = jsonLines(['a', 'b', 'c'].map(planted));
    const { summary } = await importInteractions(scope, file(records + broken, `${email}.jsonl`));
    expect(summary).toMatchObject({ created: 3, rejected: [{ line: 4 }, { line: 5 }] });
    const receipts = `interaction,action,entity,state,at\na,refund,${customer},failed,\nlater,pay,${iban},done,\na,pay,x,done,${password}`;
    expect(await addReceipts(scope, receipts)).toMatchObject({ created: 2, rejected: [{ line: 4 }] });
    await leaveNotes(scope, ['a', 'b', 'c'], everything);
    await addLabels(
      scope,
      `interaction,label,note,reviewer\na,unsupported,"${everything}",x\nb,${password},,x`,
    );
    await addLabels(scope, everything);
    await freezeReport(scope, await findVersion(scope, 'completion'));
  }

  test('no table holds a planted value, whichever way it came in', async () => {
    const scope = await bench.project();
    await changePrivacy(scope, {
      secrets: true,
      personal: true,
      fields: ['customer_id'],
      patterns: ['TCK-\\d+'],
    });
    await sendEverything(scope);
    expect(await storedOf(scope.db, VALUES)).toEqual([]);
    expect(await addRecords(scope, [planted('a')])).toMatchObject({ unchanged: 1 });
    expect(await addRecords(scope, await exported(scope))).toMatchObject({ unchanged: 3 });

    const open = await bench.project();
    await changePrivacy(open, { secrets: false });
    await sendEverything(open);
    expect(await storedOf(scope.db, VALUES)).toEqual(
      expect.arrayContaining([
        ...VALUES.map((value) => `revisions: ${value}`),
        ...['labels', 'exclusions', 'referrals', 'imports'].map((table) => `${table}: ${email}`),
        `rejections: ${password}`,
        `receipts: ${iban}`,
        `results: ${ticket}`,
      ]),
    );
  });

  test('a search finds a masked value, but cannot be used to guess a secret', async () => {
    const scope = await bench.project();
    await changePrivacy(scope, { personal: true, fields: ['customer_id'], patterns: ['TCK-\\d+'] });
    await addRecords(scope, [planted('a'), chat('b', 'Refund bo@larkmail.org at 9 Elm Street')]);
    const found = async (q) =>
      (await listInteractions(scope, filterSchema.parse({ q }))).interactions.map(({ id }) => id);
    const spellings = [
      email.toUpperCase(),
      `refunded ${street}, ${last}`,
      street.toLowerCase(),
      '4155550132',
    ];
    for (const q of [
      first,
      `"${first} ${last}"`,
      email,
      card,
      phone,
      iban,
      street,
      customer,
      ticket,
      ...spellings,
    ]) {
      expect([q, await found(q)]).toEqual([q, ['a']]);
    }
    for (const q of [password, key, 'cy@larkmail.org', '89 Tamarack Avenue', `${email} absent`]) {
      expect([q, await found(q)]).toEqual([q, []]);
    }
  });

  test('a project keeps its key when its settings change, and shares it with no other', async () => {
    const [scope, other] = [await bench.project(), await bench.project()];
    for (const [one, id] of [
      [scope, 'a'],
      [scope, 'b'],
      [other, 'c'],
    ]) {
      await changePrivacy(one, { personal: false });
      await changePrivacy(one, { personal: true });
      await addRecords(one, [chat(id, 'bo@example.com')]);
    }
    const [a, b, c] = [...(await exported(scope)), ...(await exported(other))].map(
      ({ events }) => events[0].text,
    );
    expect([a === b, a === c]).toEqual([true, false]);
  });

  test.each([
    [{ patterns: ['(a'] }, 'The pattern (a cannot be read'],
    [{ patterns: ['\\d*'] }, 'also matches empty text'],
    [{ expire_days: 0 }, 'must be at least 1'],
  ])('%j is refused, and changes nothing', async (changes, message) => {
    const scope = await bench.project();
    await expect(changePrivacy(scope, { personal: true, ...changes })).rejects.toThrow(message);
    expect((await privacyOf(scope)).personal).toBe(false);
  });
});

describe('erasure', () => {
  const about = (id, word) =>
    errand(id, { asks: word, result: { state: 'pending' }, says: `Your refund is complete, "${word}" \0.` });
  const receipt = (interaction, entity) => ({ interaction, entity, action: 'refund', state: 'failed' });

  test('removes every trace of the content, and moves no figure', async () => {
    const scope = await bench.project();
    const ids = ['a', 'b', 'c'];
    await addRecords(scope, [about('a', 'zebrawood'), about('alias', 'zebrawood'), about('kept', 'teak')]);
    await addRecords(
      scope,
      ids.map((id) => about(id, 'zebrawood desk')),
    );
    await addReceipts(scope, [receipt('alias', 'zebrawood_1')]);
    await mergeInteraction(scope, 'alias', 'a');
    await leaveNotes(scope, ids, 'about zebrawood');
    const labels = 'interaction,label,reason,reviewer\nc,unsupported,No zebrawood came,x';
    await addLabels(scope, labels);
    const version = await findVersion(scope, 'completion');
    const figures = async () => {
      const { next: _advice, sampling: _frame, ...measured } = await evaluationOf(scope, version);
      return [measured, await verdictCounts(scope, version)];
    };
    const [before, number] = [await figures(), await freezeReport(scope, version)];
    const { report } = await openReport(scope, number);
    const { claims } = (await inspectInteraction(scope, 'a', {})).results[0].result;
    expect(claims[0].quote).toContain('zebrawood');

    expect(await eraseInteractions(scope, ['alias', 'b', 'c'])).toEqual({ erased: ['a', 'alias', 'b', 'c'] });
    expect(await addLabels(scope, labels)).toMatchObject({ unchanged: 1 });
    expect(await storedOf(scope.db, ['zebrawood'])).toEqual([]);
    expect(await figures()).toEqual(before);
    expect((await openReport(scope, number)).report).toEqual(report);
    expect((await exported(scope, true)).map(({ id }) => id)).toEqual(['kept']);
    expect(await inspectInteraction(scope, 'a', {})).toMatchObject({
      revision: { erased: { expired: false } },
      results: [
        {
          result: {
            findings: [{ reason: 'tool_failed', quote: '' }],
            claims: claims.map((claim) => ({ ...claim, quote: '' })),
          },
        },
      ],
      labels: [{ label: 'supported', note: null }],
    });
  });

  test('nothing comes back: not by import, receipt, or a detector that was still at work', async () => {
    const scope = await bench.project();
    await addRecords(scope, [about('a', 'sapele')]);
    await eraseInteractions(scope, ['a']);
    await eraseInteractions(scope, ['a']);
    const refused = { rejected: [{ message: expect.stringContaining('"a" was erased on') }] };
    expect(await addRecords(scope, [about('a', 'sapele')])).toMatchObject(refused);
    expect(await addReceipts(scope, [receipt('a', 'sapele')])).toMatchObject(refused);
    const claims = [{ event: 0, quote: 'sapele', verdict: 'supported' }];
    await insertResults(scope.db, (await findVersion(scope, 'loop')).id, [
      {
        revisionId: (await findRevision(scope, 'a')).id,
        result: { verdict: 'supported', score: 0, findings: [], claims },
      },
    ]);
    expect(await storedOf(scope.db, ['sapele'])).toEqual([]);
    const audited = scope.db
      .selectFrom('audit')
      .select(['action', 'subject'])
      .where('project_id', '=', scope.project.id);
    expect(await audited.where('action', '=', 'erased').execute()).toEqual([
      { action: 'erased', subject: 'a' },
    ]);
  });

  test('one unknown id stops it all, and the database allows no other change', async () => {
    const scope = await bench.project();
    await addRecords(scope, [refund('a')]);
    await expect(eraseInteractions(scope, ['a', 'typo'])).rejects.toThrow('no interaction "typo"');
    expect(await exported(scope)).toHaveLength(1);
    const { id } = await findRevision(scope, 'a');
    const blank = sql`update revisions set document = '', summary = '', search_text = '' where id = ${id}`;
    await expect(blank.execute(scope.db)).rejects.toThrow('append-only');
    await eraseInteractions(scope, ['a']);
    const rewrite = sql`update results set detail = '{}' where revision_id = ${id}`;
    await expect(rewrite.execute(scope.db)).rejects.toThrow('append-only');
  });
});

describe('expiry', () => {
  const inDays = (days) => new Date(Date.now() + days * 86_400_000);
  const left = async (scope) => (await exported(scope)).map(({ id }) => id);

  test('takes what is old and unlabelled, after every live detector has judged it', async () => {
    const scope = await bench.project();
    const records = [refund('labelled'), refund('old', 'pending'), chat('talk', 'iroko')];
    await addRecords(scope, records);
    await addLabels(scope, 'interaction,label\nlabelled,supported');
    await addReceipts(scope, [{ id: 'none', action: 'pay', entity: 'iroko', state: 'done' }]);
    expect(await expireContent(scope, inDays(999))).toBe(0);
    await changePrivacy(scope, { expire_days: 30 });
    expect(await expireContent(scope, inDays(29))).toBe(0);
    expect((await listReceipts(scope, 1)).waiting).toBe(1);

    const counts = async (name) => verdictCounts(scope, await findVersion(scope, name));
    const before = await counts('completion');
    expect(await expireContent(scope, inDays(31))).toBe(2);
    expect(await left(scope)).toEqual(['labelled']);
    expect(await storedOf(scope.db, ['iroko'])).toEqual([]);
    expect(await counts('completion')).toEqual(before);
    expect((await counts('ignored-result')).unsupported).toBe(1);
    expect(await addRecords(scope, records)).toMatchObject({ unchanged: 3 });
  });

  test('an expired id takes receipts and records, and its expired revisions stay gone', async () => {
    const scope = await bench.project();
    const [first, second] = [chat('a', 'wenge'), refund('a')];
    await addRecords(scope, [first]);
    await createQueue(scope, { name: 'draw', strategy: 'random', size: 1 });
    await setClosed(scope, await findQueue(scope, 'draw'), true);
    await changePrivacy(scope, { expire_days: 1 });
    expect(await expireContent(scope, inDays(2))).toBe(1);

    const receipts = [{ interaction: 'a', action: 'refund', entity: 'order_42', state: 'failed' }];
    expect(await addReceipts(scope, receipts)).toMatchObject({ created: 1 });
    expect(await addRecords(scope, [first])).toMatchObject({ unchanged: 1 });
    expect(await addRecords(scope, [first, second])).toMatchObject({ unchanged: 1, updated: 1 });
    expect(await addRecords(scope, [first])).toMatchObject({ unchanged: 1 });
    expect(await exported(scope, true)).toMatchObject([{ events: [...second.events, { state: 'failed' }] }]);
    expect((await listReceipts(scope, 1)).waiting).toBe(0);
    const version = await findVersion(scope, 'completion');
    expect(await verdictCounts(scope, version)).toMatchObject({ unsupported: 1 });
    expect((await inspectInteraction(scope, 'a', { revision: 1 })).revision.erased.expired).toBe(true);
    expect(await listProgress(scope, 'local')).toMatchObject([{ excluded: 1 }]);
    expect(await storedOf(scope.db, ['wenge'])).toEqual([]);

    expect(await expireContent(scope, inDays(2))).toBe(1);
    await eraseInteractions(scope, ['a']);
    expect((await addRecords(scope, [chat('a')])).rejected[0].message).toContain('"a" was erased on');
  });

  test('an open queue keeps its items and an open draw its frame, until they are closed', async () => {
    const scope = await bench.project();
    await addRecords(
      scope,
      range(6).map((n) => refund(`t${n}`)),
    );
    await createQueue(scope, { name: 'draw', strategy: 'random', size: 2 });
    await addRecords(scope, [refund('picked'), refund('free')]);
    await createQueue(scope, { name: 'pick', interactions: ['picked'] });
    await changePrivacy(scope, { expire_days: 1 });
    expect(await expiryForecast(scope, 1, inDays(2))).toEqual({
      due: 1,
      held: [
        { queue: 'draw', interactions: 6 },
        { queue: 'pick', interactions: 1 },
      ],
    });
    expect(await expireContent(scope, inDays(2))).toBe(1);
    await setClosed(scope, await findQueue(scope, 'draw'), true);
    expect(await expireContent(scope, inDays(2))).toBe(6);
    expect(await left(scope)).toEqual(['picked']);
  });
});
