import { Option } from 'commander';
import { COMMAND_LINE, TOKEN_SCOPES } from '../../../core/access.js';
import { describeTime } from '../../../core/time.js';
import type { Context } from '../../../platform/cli/context.js';
import { columns, note } from '../../../platform/cli/output.js';
import { createToken, listTokens, revokeToken } from '../tokens.js';

export function defineCommands(context: Context): void {
  const tokens = context.program.command('tokens').description("manage the project's API tokens");

  tokens
    .command('create')
    .description('make a token, and print it this once')
    .argument('<name>')
    .addOption(new Option('--scope <scope>', 'what it may do').choices(TOKEN_SCOPES).makeOptionMandatory())
    .action(async (name: string, options: object) => {
      const made = await createToken(await context.scope(), COMMAND_LINE, { name, ...options });
      if (!context.options.json) note('Copy it now: Saydo keeps only its hash.');
      await context.answer(made, made.token);
    });

  tokens
    .command('list')
    .description('list the tokens, without their secrets')
    .action(async () => {
      const all = await listTokens(await context.scope());
      const rows = all.map(({ name, scope, used_at, revoked_at }) => [
        name,
        scope,
        used_at ? describeTime(used_at) : 'never',
        revoked_at ? describeTime(revoked_at) : '',
      ]);
      const table = columns([['Name', 'Scope', 'Last used', 'Revoked'], ...rows]);
      await context.answer(all, rows.length ? table : 'This project has no tokens.');
    });

  tokens
    .command('revoke')
    .description('make a token stop working')
    .argument('<name>')
    .action(async (name: string) => {
      await revokeToken(await context.scope(), COMMAND_LINE, name);
      await context.answer({ name }, `Revoked the token "${name}".`);
    });
}
