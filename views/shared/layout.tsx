import type { ComponentChildren } from 'preact';
import type { Need } from '../../server/core/access.js';
import { Form } from './form.js';
import { useLayout } from './layout-context.js';
import { pathsOf } from './paths.js';

/** The sections by their path in the project, each with its title and the permission that it requires. */
const SECTIONS = {
  interactions: ['Interactions', 'read'],
  queues: ['Review', 'enter'],
  detectors: ['Detectors', 'read'],
  evaluate: ['Evaluate', 'read'],
  compare: ['Compare', 'read'],
  releases: ['Releases', 'read'],
  monitor: ['Monitor', 'read'],
  reports: ['Reports', 'read'],
  imports: ['Import', 'read'],
  settings: ['Settings', 'manage'],
} satisfies Record<string, [string, Need]>;

interface PageProps {
  title: string;
  section?: keyof typeof SECTIONS;
  /** Fills the window, in place of a centred column. */
  full?: boolean;
  children: ComponentChildren;
}

export function Page({ title, section, full, children }: PageProps) {
  const { project, projects, person, serverAdmin, can } = useLayout();
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="htmx-config" content='{"includeIndicatorCSS":false,"history":"reload"}' />
        <title>{`${title} · Saydo`}</title>
        <link rel="icon" href="/assets/icon.svg" />
        <link rel="stylesheet" href="/assets/saydo.css" />
        <script defer src="/assets/htmx.js" />
        <script type="module" src="/assets/app.js" />
      </head>
      <body class={full ? 'full' : undefined}>
        <header class="top">
          <a class="skip-link" href="#main">
            Skip to content
          </a>
          <a class="brand" href={project ? pathsOf(project).at() : '/'}>
            <img src="/assets/icon.svg" alt="" width="22" height="22" />
            Saydo
          </a>
          {project && (
            <>
              <details class="menu">
                <summary>
                  <span class="unseen">Project: </span>
                  {project}
                </summary>
                <div>
                  {projects.map((name) => (
                    <a href={pathsOf(name).at()} aria-current={name === project ? 'true' : undefined}>
                      {name}
                    </a>
                  ))}
                  <a href="/projects">{serverAdmin ? 'New project…' : 'All projects'}</a>
                </div>
              </details>
              <nav aria-label="Sections">
                {Object.entries(SECTIONS).map(
                  ([path, [name, need]]) =>
                    can(need) && (
                      <a
                        href={pathsOf(project).at(path)}
                        aria-current={path === section ? 'page' : undefined}
                      >
                        {name}
                      </a>
                    ),
                )}
              </nav>
            </>
          )}
          {person && <OwnMenu person={person} />}
        </header>
        <main id="main">
          <div id="alert" class="alert" role="alert" />
          {children}
        </main>
      </body>
    </html>
  );
}

function OwnMenu({ person }: { person: string }) {
  return (
    <details class="menu own-menu">
      <summary>
        <span class="unseen">Signed in as </span>
        {person}
      </summary>
      <div>
        <a href="/account">Your account</a>
        <Form action="/sign-out">
          <button>Sign out</button>
        </Form>
      </div>
    </details>
  );
}
