import { Command, InvalidArgumentError } from 'commander';
import type { z } from 'zod';
import { COMMAND_LINE } from '../../core/access.js';
import { messageOf } from '../../core/errors.js';
import { DEFAULT_PROJECT } from '../../core/names.js';
import { validate } from '../../core/validate.js';
import type { DatabaseSettings, Db } from '../database/database.js';
import type { Scope } from '../database/scope.js';
import type { OutboundSettings } from '../outbound-settings.js';
import type { Service } from '../shutdown.js';
import type { SiteSettings } from '../site-settings.js';
import { print } from './output.js';

/** The settings, and the ways into the database, that commands work with. */
export interface Environment {
  database: DatabaseSettings;
  /** Read on demand, so that a faulty setting stops only the commands that use it. */
  site(): SiteSettings;
  outbound(): OutboundSettings;
  /** Opens the database and brings it up to date. */
  openDatabase(): Promise<Db>;
  openProject(db: Db, name: string, create: boolean): Promise<Scope>;
}

export const EXIT = { failedCheck: 1, badInput: 2, fault: 3 } as const;

/** One run of the program: its shared options, its database and its exit code. */
export class Context {
  exitCode = 0;
  private db?: Db;
  private readonly services: Service[] = [];

  constructor(
    readonly program: Command,
    readonly environment: Environment,
  ) {}

  get options(): { project?: string; json?: boolean } {
    return this.program.opts();
  }

  async database(): Promise<Db> {
    return (this.db ??= await this.environment.openDatabase());
  }

  /** Only commands that add data create a project, so that a mistyped name is noticed. */
  async scope({ create = false } = {}): Promise<Scope> {
    const name = this.options.project ?? DEFAULT_PROJECT;
    const scope = await this.environment.openProject(await this.database(), name, create);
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

  /** The service runs until the command ends, for whatever reason. */
  keep<T extends Service>(service: T): T {
    this.services.push(service);
    return service;
  }

  /** The only shutdown path: all services finish their work in parallel, and then the database closes. */
  async close(): Promise<void> {
    await Promise.all(this.services.map((service) => service.stop()));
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
