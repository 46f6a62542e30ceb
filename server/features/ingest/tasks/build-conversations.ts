import { withDefaults, type Interaction, type RecordDefaults } from '../../../core/interaction.js';
import { GAPS_ATTRIBUTE, type Lack, type TelemetryGap } from '../../../core/telemetry.js';
import { buildConversation, lacksOf } from '../../../importers/otlp/conversation.js';
import { maskSpanOrLogs, readStoredSpan, writeStoredSpan } from '../../../importers/otlp/stored-span.js';
import { logFault } from '../../../platform/log.js';
import { maskerFrom, type Masker, type Masking } from '../../privacy/index.js';
import { prepare, type Prepared } from '../prepare.js';

declare module '../../../platform/offload/tasks.js' {
  interface Tasks {
    buildConversations: typeof buildConversations;
  }
}

export interface Unbuilt {
  id: string;
  /** Its stored spans. Null if they took too much memory to read. */
  documents: string[] | null;
  gaps: TelemetryGap[];
  defaults: RecordDefaults;
}

export interface Conversation {
  /** Absent if the spans are not from an agent. */
  made?: { prepared: Prepared; lacks: Lack[] };
  /** Spans in which more was masked, by their place in `documents`. */
  remasked: [number, string][];
}

export function buildConversations(request: {
  all: Unbuilt[];
  masking: Masking;
  handleKey?: string;
}): Conversation[] {
  const masker = maskerFrom(request.masking);
  return request.all.map((unbuilt) => {
    const { interaction, remasked = [] } = assembleOrSetAside(unbuilt, masker);
    const whole = interaction && withDefaults(interaction, unbuilt.defaults);
    return {
      made: whole && { prepared: prepare(whole, masker, request.handleKey), lacks: lacksOf(whole) },
      remasked,
    };
  });
}

interface Assembled {
  interaction?: Interaction;
  remasked?: Conversation['remasked'];
}

/** One unreadable conversation must not block the others. Its spans are kept, and it shows as incomplete. */
function assembleOrSetAside({ id, documents, gaps }: Unbuilt, masker: Masker): Assembled {
  try {
    if (documents) return assemble(id, documents, gaps, masker);
  } catch (error) {
    logFault('The spans of a trace could not be read', error, {
      trace: /"trace":"(\w+)"/.exec(documents?.[0] ?? '')?.[1],
    });
  }
  const attributes = { [GAPS_ATTRIBUTE]: ['unreadable_messages'] };
  return { interaction: { id, evidence_complete: false, attributes, events: [] } };
}

/**
 * Each span is masked alone on arrival. The whole conversation may reveal more to mask, such as that a word
 * is a name. Spans that were stored under other settings are not rewritten unasked.
 */
function assemble(id: string, documents: string[], gaps: TelemetryGap[], masker: Masker): Assembled {
  const spansAndLogs = documents.map(readStoredSpan);
  const interaction = buildConversation(id, spansAndLogs, gaps);
  if (!interaction || !masker.on) return { interaction };
  const informed = masker.within([interaction, ...documents]);
  if (!informed.knows) return { interaction };
  const masked = spansAndLogs.map((spanOrLogs) => maskSpanOrLogs(informed, spanOrLogs));
  const remasked = masked.flatMap((spanOrLogs, at): [number, string][] =>
    spanOrLogs === spansAndLogs[at] ? [] : [[at, writeStoredSpan(spanOrLogs)]],
  );
  if (!remasked.length || spansAndLogs.some((one) => maskSpanOrLogs(masker, one) !== one))
    return { interaction };
  return { interaction: buildConversation(id, masked, gaps), remasked };
}
