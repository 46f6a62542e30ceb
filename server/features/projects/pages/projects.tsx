import { Router } from 'express';
import { ProjectsPage } from '../../../../views/projects/projects-page.js';
import type { LayoutData } from '../../../../views/shared/layout-context.js';
import { pathsOf } from '../../../../views/shared/paths.js';
import { formProblem, handleGlobal, textFields } from '../../../platform/http/page.js';
import { startMasking } from '../../privacy/index.js';
import { loadDemo } from '../demo.js';
import { createProject } from '../new-project.js';

/** Choosing a project, and making one. */
export function projectPages(home: string): Router {
  return Router()
    .get(
      '/',
      handleGlobal('person', ({ response }) => {
        const { projects } = response.locals.layout as LayoutData;
        const project = projects.includes(home) ? home : projects[0];
        return { redirect: project ? pathsOf(project).at() : '/projects' };
      }),
    )
    .get(
      '/projects',
      handleGlobal('person', () => <ProjectsPage />),
    )
    .post(
      '/projects',
      handleGlobal('server admin', async ({ db, request, response, caller }) => {
        const { name = '', mask } = textFields(request);
        try {
          const scope = await createProject(db, name.trim());
          if (mask) await startMasking({ ...scope, actor: caller.name });
          return { redirect: pathsOf(scope.project.name).at() };
        } catch (error) {
          return <ProjectsPage name={name} mask={!!mask} problem={formProblem(response, error)} />;
        }
      }),
    )
    .post(
      '/demo',
      handleGlobal('server admin', async ({ db }) => ({
        redirect: pathsOf((await loadDemo(db)).project.name).at(),
      })),
    );
}
