import { z } from 'zod';
import { describeHoldingQueue, describePrivacy, type Privacy } from '../../core/privacy.js';
import { count, toWords } from '../../core/text.js';
import { parsedBy, type Context } from '../../platform/cli/context.js';
import { note } from '../../platform/cli/output.js';
import type { Scope } from '../../platform/database/scope.js';
import { compact, compactsByItself } from './compact.js';
import { eraseInteractions } from './erasure.js';
import { expireContent, expiryForecast } from './expiry.js';
import { continueMasking, maskingProgress, requestMasking } from './mask-stored.js';
import { changePrivacy, checkPrivacy, privacyOf } from './settings.js';

const maskSchema = z
  .string()
  .transform((text) => text.split(',').map((part) => part.trim()))
  .refine(
    (parts) => parts.join() === 'none' || parts.every((part) => part === 'secrets' || part === 'personal'),
    'expected secrets, personal, secrets,personal or none',
  );

const daysSchema = z
  .string()
  .regex(/^(?:[1-9]\d{0,4}|never)$/, 'expected a whole number of days, or never')
  .transform((text) => (text === 'never' ? text : Number(text)));

interface Options {
  mask?: string[];
  field?: string[];
  pattern?: string[];
  expireDays?: number | 'never';
}

function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function changesOf({ mask, field, pattern, expireDays }: Options): Partial<Privacy> {
  return {
    ...(mask && { secrets: mask.includes('secrets'), personal: mask.includes('personal') }),
    ...(field && { fields: field.filter(Boolean) }),
    ...(pattern && { patterns: pattern.filter(Boolean) }),
    ...(expireDays && { expire_days: expireDays === 'never' ? null : expireDays }),
  };
}

async function noteFiles({ db }: Scope): Promise<void> {
  if (await compactsByItself(db)) return;
  note(
    `The database's files keep the old text until its space is reused, or you run "saydo privacy compact".`,
  );
}

export function defineCommands(context: Context): void {
  const commands = context.program.command('privacy').description('mask, expire and erase content');
  const show = async (scope: Scope, privacy: Privacy) => {
    if ((await maskingProgress(scope)).unmasked) {
      note(
        'What was stored before these settings is not masked by them. To mask it, run "saydo privacy mask".',
      );
    }
    const lines = [
      `${toWords(describePrivacy(privacy))}.`,
      ...privacy.fields.map((field) => `Field: ${field}`),
      ...privacy.patterns.map((pattern) => `Pattern: ${pattern}`),
    ];
    return context.answer(privacy, lines.join('\n'));
  };

  commands
    .command('show')
    .description("print the project's privacy settings")
    .action(async () => {
      const scope = await context.scope();
      await show(scope, await privacyOf(scope));
    });

  commands
    .command('set')
    .description('change the settings that are given; masking applies to what arrives from now on')
    .option('--mask <kinds>', 'secrets, personal, both with a comma between, or none', parsedBy(maskSchema))
    .option(
      '--field <name>',
      "a field whose values are masked; repeat it for the whole list, or give ''",
      repeated,
    )
    .option('--pattern <regex>', "an RE2 pattern to mask; repeat it for the whole list, or give ''", repeated)
    .option('--expire-days <n>', 'how long unlabelled content is kept, or never', parsedBy(daysSchema))
    .action(async (options: Options) => {
      const changes = changesOf(options);
      checkPrivacy(changes);
      const scope = await context.scope({ create: true });
      const privacy = await changePrivacy(scope, changes);
      const due = changes.expire_days ? (await expiryForecast(scope, changes.expire_days)).due : 0;
      if (due) note(`The content of ${count(due, 'interaction')} is older than that, and will expire.`);
      await show(scope, privacy);
    });

  commands
    .command('mask')
    .description('mask what is already stored, with the current settings; this cannot be undone')
    .action(async () => {
      const scope = await context.scope();
      await requestMasking(scope);
      const masked = await continueMasking(scope, Infinity);
      await noteFiles(scope);
      await context.answer({ masked }, `Masked what is stored. ${count(masked, 'interaction')} changed.`);
    });

  commands
    .command('compact')
    .description("clear erased and masked text out of the database's files; all projects wait meanwhile")
    .action(async () => {
      await compact((await context.scope()).db);
      await context.answer({ compacted: true }, 'The tables were written anew.');
    });

  commands
    .command('expire')
    .description('remove overdue content now; a running server does so by itself')
    .action(async () => {
      const scope = await context.scope();
      const { expire_days } = await privacyOf(scope);
      if (!expire_days) note('This project keeps content for ever. See "privacy set --expire-days".');
      const expired = await expireContent(scope);
      const held = expire_days ? (await expiryForecast(scope, expire_days)).held : [];
      const lines = [
        `Expired the content of ${count(expired, 'interaction')}.`,
        ...held.map(describeHoldingQueue),
      ];
      await context.answer({ expired, held }, lines.join('\n'));
    });

  context.program
    .command('erase')
    .description('remove the content of interactions permanently; ids, verdicts and labels remain')
    .argument('<id...>')
    .action(async (ids: string[]) => {
      const scope = await context.scope();
      const summary = await eraseInteractions(scope, ids);
      await noteFiles(scope);
      await context.answer(summary, `Erased ${summary.erased.join(', ')}.`);
    });
}
