import type { SeenTool, ToolList } from '../../server/core/telemetry.js';
import { count, toWords } from '../../server/core/text.js';
import { Card, Hidden, Problem, Table } from '../shared/basics.js';
import { Form } from '../shared/form.js';
import { useCan, usePaths } from '../shared/layout-context.js';

export interface ToolAccessProps {
  list: ToolList;
  saved?: string;
  problem?: string;
}

export function ToolAccess({ list: { version, before, live, tools }, saved, problem }: ToolAccessProps) {
  const [paths, mayCorrect] = [usePaths(), useCan()('manage')];
  if (!tools.length) {
    return (
      <div
        id="tools"
        hx-get={paths.at('connect', 'tools')}
        hx-trigger="every 3s"
        hx-target="this"
        hx-swap="outerHTML"
      >
        <Card title="Tools">
          <p class="muted">
            The tools that your agent calls will be listed here, each with a guess whether it reads or writes.
          </p>
        </Card>
      </div>
    );
  }
  return (
    <Form id="tools" action={`${paths.at('connect')}#tools`} autocomplete="off">
      <Card title="Tools" aside={<a href={paths.edit(version)}>{version}</a>}>
        <p class="muted">
          A write changes something, so it can support a claim that the thing is done. A read only looks
          things up. Saydo guesses from the name, and for general tools, such as a shell, from each call.
        </p>
        <Problem message={problem} />
        {saved === 'none' && (
          <p class="notice" role="status">
            Nothing was changed, so there is no new version.
          </p>
        )}
        {saved === version && (
          <p class="notice good" role="status">
            Saved as {version}, which is {live ? 'now live' : 'not live yet'}.{' '}
            <a href={paths.compare(before, version)}>Compare with {before}</a>
          </p>
        )}
        <Table name="Tools seen" head={['Tool', 'Counts as']}>
          {tools.map((tool, row) => (
            <tr>
              <th scope="row">
                <code>{tool.name}</code>
                <small>
                  In {count(tool.conversations, 'conversation')} · guessed to {tool.guess}
                </small>
              </th>
              <td>
                <div class="row">
                  {mayCorrect && !tool.fixed ? <Choice tool={tool} row={row} /> : toWords(tool.access)}
                  {tool.fixed ? (
                    <small>set in the rule</small>
                  ) : (
                    tool.access !== tool.guess && <span class="badge">Corrected</span>
                  )}
                </div>
              </td>
            </tr>
          ))}
        </Table>
        {mayCorrect && (
          <div class="row">
            <button class="primary">Save corrections</button>
            <small>
              Makes a new version from {version}
              {live ? ', and makes it live.' : '. The detector stays switched off.'}
            </small>
          </div>
        )}
      </Card>
    </Form>
  );
}

function Choice({ tool, row }: { tool: SeenTool; row: number }) {
  return (
    <div class="access" role="radiogroup" aria-label={tool.name}>
      <Hidden values={{ [`tool-${row}`]: tool.name, [`was-${row}`]: tool.access }} />
      {['read', 'write'].map((access) => (
        <label class="chip">
          <input type="radio" name={`access-${row}`} value={access} checked={access === tool.access} />
          {toWords(access)}
        </label>
      ))}
    </div>
  );
}
