import { Command, InvalidArgumentError } from 'commander';
import type { z } from 'zod';
import { COMMAND_LINE } from '../../core/access.js';
import type { SiteSettings } from '../site-settings.js';
import { messageOf } from '../../core/errors.js';
import { DEFAULT_PROJECT } from '../../core/names.js';
import type { OutboundSettings } from '../outbound-settings.js';
import { validate } from '../../core/validate.js';
import { finishPending } from '../../features/ingest/telemetry/rebuild-traces.js';
import { ensureProject, findProject } from '../projects.js';
import type { Db, Scope } from '../database/scope.js';
import { openWorkbench, type DatabaseSettings } from '../../features/projects/workbench.js';
import { note, print } from './output.js';

/** What `main` hands to the commands. */
export interface Environment {
  database: DatabaseSettings;
  /** Read on demand, so that a faulty setting stops only the commands that use it. */
  site(): SiteSettings;
  outbound(): OutboundSettings;
  startServer(
    db: Db,
    options: { host: string; port: number; home: string; site: SiteSettings },
  ): Promise<{ url: string; close(): Promise<void> }>;
}

export const EXIT = { failedCheck: 1, badInput: 2, fault: 3 } as const;

/** One run of the program: its shared options, its database and its exit code. */
export class Context {
  exitCode = 0;
  private db?: Db;

  constructor(
    readonly program: Command,
    readonly environment: Environment,
  ) {}

  get options(): { project?: string; json?: boolean } {
    return this.program.opts();
  }

  async database(): Promise<Db> {
    return (this.db ??= await openWorkbench(this.environment.database, note));
  }

  /** Only commands that bring something in create a project, so that a mistyped name is noticed. */
  async scope({ create = false } = {}): Promise<Scope> {
    const scope = await (create ? ensureProject : findProject)(
      await this.database(),
      this.options.project ?? DEFAULT_PROJECT,
    );
    await finishPending(scope);
    return { ...scope, actor: COMMAND_LINE.name };
  }

  /** Prints the document with `--json`, else the text. Call `fail` first: a closed pipe ends the command here. */
  answer(document: unknown, text: string): Promise<void> {
    return this.options.json
      ? print(`${JSON.stringify(document, null, 2)}\n`)
      : print(`${text}\n`, { forPeople: true });
  }

  fail(code: number): void {
    this.exitCode = Math.max(this.exitCode, code);
  }

  async close(): Promise<void> {
    await this.db?.destroy();
  }
}

/** Makes an option's parser from a schema. */
export function parsedBy<T>(schema: z.ZodType<T>): (text: string) => T {
  return (text) => {
    try {
      return validate(schema, text);
    } catch (error) {
      throw new InvalidArgumentError(`(${messageOf(error)})`);
    }
  };
}
