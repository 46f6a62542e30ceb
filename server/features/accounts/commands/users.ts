import { Argument, Option } from 'commander';
import { COMMAND_LINE, ROLES, type Role } from '../../../core/access.js';
import { describeTime } from '../../../core/time.js';
import type { Context } from '../../../platform/cli/context.js';
import { columns, note } from '../../../platform/cli/output.js';
import { selectProjects } from '../../../platform/database/projects.js';
import { DEFAULT_PORT } from '../../../platform/site-settings.js';
import { describeSignIn, type IssuedLink, type Person } from '../account.js';
import { invite, issueReset, setPassword } from '../links.js';
import { addPerson, setActive, setRole, setServerAdmin } from '../people.js';
import { selectPeople } from '../queries/people.js';
import { requirePasswordsEnabled } from '../sessions.js';
import { passwordFromStdin } from './password.js';

const SWITCHES = [
  ['deactivate', 'end all access of an account, and keep its labels', setActive, false, 'is deactivated'],
  ['reactivate', 'let a deactivated account sign in again', setActive, true, 'is active'],
  ['promote', 'make someone a server admin', setServerAdmin, true, 'is a server admin'],
  ['demote', "end someone's server admin rights", setServerAdmin, false, 'is not a server admin'],
] as const;

const roleOption = () => new Option('--role <role>', 'in the project').choices(ROLES).default('reviewer');
const passwordOption = () =>
  new Option('--password-stdin', 'read the password from standard input, in place of printing a link');

export function defineCommands(context: Context): void {
  const users = context.program.command('users').description('manage accounts and roles');

  async function toDocument({ name, active, server_admin, roles }: Person) {
    const projects = (await selectProjects(await context.database())).filter(({ id }) => roles[id]);
    const named = Object.fromEntries(projects.map((project) => [project.name, roles[project.id]]));
    return { name, active, server_admin, roles: named };
  }

  /** Reads the settings before anything is changed, so that a faulty one does not lose a link. */
  async function prepare({ passwordStdin }: { passwordStdin?: boolean } = {}) {
    const { origin, sso } = context.environment.site();
    if (passwordStdin) requirePasswordsEnabled(sso);
    const password = passwordStdin ? await passwordFromStdin() : undefined;

    function answerWithLink(about: object, intro: string, { path, expires_at }: IssuedLink) {
      const link = (origin ?? `http://127.0.0.1:${DEFAULT_PORT}`) + path;
      if (!origin) note('SAYDO_URL is not set. If Saydo serves at another address, put that in the link.');
      const text = `${intro} It works once, until ${describeTime(expires_at)}.\n${link}`;
      return context.answer({ ...about, link, expires_at }, text);
    }
    return { scope: await context.scope(), password, answerWithLink };
  }

  users
    .command('add')
    .description('make an account; the first is a server admin, and takes over the labels given without one')
    .argument('<name>')
    .addOption(roleOption())
    .addOption(passwordOption())
    .action(async (name: string, options: { role: Role; passwordStdin?: boolean }) => {
      const { scope, password, answerWithLink } = await prepare(options);
      const person = await addPerson(scope, COMMAND_LINE, { name, role: options.role, password });
      const added = person.server_admin
        ? `Added ${person.name} as server admin. From now on people sign in, and programs need an API token.`
        : `Added ${person.name} as ${options.role}.`;
      if (password !== undefined) return context.answer(await toDocument(person), added);
      const link = await issueReset(scope, COMMAND_LINE, person.name);
      return answerWithLink(await toDocument(person), `${added}\nThis link sets how they sign in.`, link);
    });

  users
    .command('invite')
    .description('print a link with which someone joins the project')
    .argument('<name>')
    .addOption(roleOption())
    .action(async (name: string, { role }: { role: Role }) => {
      const { scope, answerWithLink } = await prepare();
      const link = await invite(scope, COMMAND_LINE, { name, role });
      await answerWithLink({ name: link.name, role }, `Send this link to ${link.name}.`, link);
    });

  users
    .command('list')
    .description('list every account on the server')
    .action(async () => {
      const people = await selectPeople((await context.scope()).db);
      const documents = await Promise.all(people.map(toDocument));
      const rows = documents.map(({ name, server_admin, roles }, index) => [
        name,
        describeSignIn(people[index] as Person),
        server_admin
          ? 'server admin'
          : Object.entries(roles)
              .map(([project, role]) => `${role} in ${project}`)
              .join(', '),
      ]);
      const text = rows.length
        ? columns([['Name', 'Signs in with', 'Roles'], ...rows])
        : 'There are no accounts. Make the first: saydo users add NAME';
      await context.answer(documents, text);
    });

  users
    .command('role')
    .description("set someone's role in the project; none removes them from it")
    .argument('<name>')
    .addArgument(new Argument('<role>').choices([...ROLES, 'none']))
    .action(async (name: string, role: Role | 'none') => {
      const scope = await context.scope();
      const person = await setRole(scope, COMMAND_LINE, name, role === 'none' ? undefined : role);
      const roleText = role === 'none' ? 'no role' : `the role ${role}`;
      await context.answer(
        await toDocument(person),
        `${person.name} has ${roleText} in ${scope.project.name}.`,
      );
    });

  users
    .command('reset')
    .description('print a link that replaces a password or a sign-on')
    .argument('<name>')
    .addOption(passwordOption())
    .action(async (name: string, options: { passwordStdin?: boolean }) => {
      const { scope, password, answerWithLink } = await prepare(options);
      if (password === undefined) {
        const link = await issueReset(scope, COMMAND_LINE, name);
        return answerWithLink({ name: link.name }, `Send this link to ${link.name}.`, link);
      }
      const person = await setPassword(scope, name, password);
      return context.answer({ name: person.name }, `Set the password of ${person.name}.`);
    });

  for (const [command, description, change, wanted, outcome] of SWITCHES) {
    users
      .command(command)
      .description(description)
      .argument('<name>')
      .action(async (name: string) => {
        const person = await change(await context.scope(), COMMAND_LINE, name, wanted);
        await context.answer(await toDocument(person), `${person.name} ${outcome}.`);
      });
  }
}
