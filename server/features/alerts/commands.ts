import { InputError } from '../../core/errors.js';
import { EXIT, parsedBy, type Context } from '../../platform/cli/context.js';
import { addressesFor } from '../../platform/outbound-settings.js';
import { showingProgress } from '../detection/index.js';
import { ALERT_TITLES, alertShareSchema, describeWindow, windowSizeSchema } from './alert.js';
import { checkAlerts } from './check.js';
import { changeRule, describeRule } from './rules.js';
import { alertStatuses } from './states.js';
import { sendTest } from './webhooks.js';

export function defineCommands(context: Context): void {
  const alerts = context.program.command('alerts').description('check, set and test alerts');

  alerts
    .command('check')
    .description('close the windows that are due, and print the state of each alert; exit 1 if any fires')
    .action(async () => {
      const scope = await context.scope();
      await checkAlerts(scope, showingProgress());
      const statuses = await alertStatuses(scope);
      if (statuses.some(({ state }) => state === 'firing')) context.fail(EXIT.failedCheck);
      const blocks = [...new Set(statuses.map(({ detector }) => detector))].map((name) => {
        const own = statuses.filter(({ detector }) => detector === name);
        const states = own.map(({ alert, state }) => `${ALERT_TITLES[alert]}: ${state.replace('_', ' ')}`);
        return [
          name,
          ...states,
          own[0]?.window ? describeWindow(own[0].window) : 'Waiting for a window to close.',
        ].join('\n  ');
      });
      await context.answer(statuses, blocks.join('\n') || 'Every alert is off.');
    });

  alerts
    .command('set')
    .description("switch a detector's alerts on, and change the settings that are given")
    .argument('<name>')
    .option(
      '--limit <share>',
      'the highest acceptable share of flagged interactions',
      parsedBy(alertShareSchema),
    )
    .option('--floor <share>', 'the lowest acceptable share of decided ones', parsedBy(alertShareSchema))
    .option('--window <n>', 'how many interactions with a claim make a window', parsedBy(windowSizeSchema))
    .option('--off', 'switch them off instead')
    .action(
      async (name: string, options: { limit?: number; floor?: number; window?: number; off?: boolean }) => {
        const { version, rule } = await changeRule(await context.scope(), name, {
          enabled: !options.off,
          rate_limit: options.limit,
          coverage_floor: options.floor,
          window_size: options.window,
        });
        const { enabled, rate_limit, coverage_floor, window_size } = rule;
        await context.answer(
          { detector: version.name, enabled, rate_limit, coverage_floor, window_size },
          `Alerts of ${version.name}: ${describeRule(rule)}.`,
        );
      },
    );

  alerts
    .command('test')
    .description("send a test message to the project's webhooks; exit 1 if any fails")
    .action(async () => {
      const { webhooks } = context.environment.outbound();
      const { name } = (await context.scope()).project;
      if (!webhooks || !addressesFor(webhooks, name).length) {
        throw new InputError(`SAYDO_WEBHOOKS has no address for the project ${name}.`);
      }
      const outcomes = await sendTest(webhooks, name);
      if (outcomes.some(({ problem }) => problem)) context.fail(EXIT.failedCheck);
      await context.answer(
        outcomes,
        outcomes.map(({ host, problem }) => `${host}: ${problem ?? 'delivered'}`).join('\n'),
      );
    });
}
