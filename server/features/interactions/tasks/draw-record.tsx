import { renderToString } from 'preact-render-to-string';
import { Conversation, type Drawing } from '../../../../views/interactions/conversation.js';
import { Evidence } from '../../../../views/interactions/evidence.js';
import { isLong } from '../../../../views/interactions/parts.js';
import { Payload } from '../../../../views/shared/payload.js';
import { readDocument, type Interaction } from '../../../core/interaction.js';
import { toTranscript, withoutHints } from '../transcript.js';

declare module '../../../platform/offload/tasks.js' {
  interface Tasks {
    drawRecord: typeof drawRecord;
  }
}

/** A record, and how its claims are to be found. */
export interface Source {
  document: string;
  /** The options of the completion rule whose vocabulary finds them. */
  options?: unknown;
  /** No claim is highlighted, so that the reviewer has to find them. */
  unhinted?: boolean;
}

/** The parts of a page that show a record, as HTML. */
export interface Drawn extends Pick<Interaction, 'id' | 'tenant' | 'release' | 'intent' | 'started_at'> {
  /** Only some parts of the conversation are there, and the others load on demand. */
  long: boolean;
  html: { conversation: string; evidence: string; attributes?: string };
}

export function drawRecord({ document, options, unhinted, ...drawing }: Source & Drawing): Drawn {
  const interaction = readDocument(document);
  const transcript = unhinted ? withoutHints(interaction) : toTranscript(interaction, options);
  const { id, tenant, release, intent, started_at, attributes } = interaction;
  const long = isLong(interaction);
  const html = {
    conversation: renderToString(<Conversation transcript={transcript} {...drawing} />),
    evidence: renderToString(<Evidence transcript={transcript} shortened={long} />),
    attributes: attributes && renderToString(<Payload value={attributes} />),
  };
  return { id, tenant, release, intent, started_at, long, html };
}
