import { Option } from 'commander';
import { count } from '../../../core/text.js';
import type { Context } from '../../../platform/cli/context.js';
import { note } from '../../../platform/cli/output.js';
import { showingProgress } from '../../detection/index.js';
import { DEFAULT_QUEUE_SIZE, FRAMES, STRATEGIES } from '../../evaluation/index.js';
import { createQueue } from '../new-queue.js';

export function defineCommands(context: Context): void {
  context.program
    .command('queues')
    .description('draw interactions for review')
    .command('create')
    .description('draw a queue from the current revisions')
    .argument('<name>')
    .addOption(new Option('--strategy <strategy>').choices(STRATEGIES).makeOptionMandatory())
    .option(
      '--detector <detector>',
      'whose question is asked, and whose flags are drawn (default: the live completion)',
    )
    .option('--size <n>', `at most this many items (default: ${DEFAULT_QUEUE_SIZE}, or all that are flagged)`)
    .option('--seed <n>', 'the same seed draws the same items')
    .option('--against <detector>', 'the second version, for disagreement or stratified')
    .option(
      '--releases <a,b>',
      'for stratified: measure these two releases equally well (give it twice if a name has a comma)',
      (text, earlier?: string | string[]) => (earlier === undefined ? text : [earlier, text].flat()),
    )
    .addOption(new Option('--frame <frame>', 'new: only what no earlier sample could draw').choices(FRAMES))
    .option(
      '--threshold <score>',
      "the score that the threshold strategy draws around (default: the version's)",
    )
    .option('--question <name>', 'the question to ask, if no detector is named')
    .option('--reviewers <n>', 'how many people label each item (default: 1)')
    .option('--overlap <share>', 'the share of items that get one more reviewer (default: 0)')
    .option('--unhinted <share>', 'the share of items shown without highlighted claims (default: 0.1)')
    .option('--known <n>', 'mix in this many adjudicated items, to measure each reviewer (default: 0)')
    .action(async (name: string, options: object) => {
      const { notice, ...created } = await createQueue(
        await context.scope(),
        { name, ...options },
        showingProgress(),
      );
      await context.answer(
        created,
        `Created the queue "${created.queue}" with ${count(created.items.length, 'item')}.`,
      );
      if (notice) note(notice);
    });
}
