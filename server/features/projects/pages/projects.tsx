import { Router } from 'express';
import { ProjectsPage } from '../../../../views/projects/projects-page.js';
import type { Frame } from '../../../../views/shared/frame.js';
import { pathsOf } from '../../../../views/shared/paths.js';
import { handleOutside, refusal, typedFields } from '../../../platform/http/page.js';
import { startMasking } from '../../privacy/index.js';
import { loadDemo } from '../demo.js';
import { createProject } from '../new-project.js';

/** Choosing a project, and making one. */
export function projectPages(home: string): Router {
  return Router()
    .get(
      '/',
      handleOutside('person', ({ response }) => {
        const { projects } = response.locals.frame as Frame;
        const project = projects.includes(home) ? home : projects[0];
        return { redirect: project ? pathsOf(project).at() : '/projects' };
      }),
    )
    .get(
      '/projects',
      handleOutside('person', () => <ProjectsPage />),
    )
    .post(
      '/projects',
      handleOutside('server admin', async ({ db, request, response, caller }) => {
        const { name = '', mask } = typedFields(request);
        try {
          const scope = await createProject(db, name.trim());
          if (mask) await startMasking({ ...scope, actor: caller.name });
          return { redirect: pathsOf(scope.project.name).at() };
        } catch (error) {
          return <ProjectsPage name={name} mask={!!mask} problem={refusal(response, error)} />;
        }
      }),
    )
    .post(
      '/demo',
      handleOutside('server admin', async ({ db }) => ({
        redirect: pathsOf((await loadDemo(db)).project.name).at(),
      })),
    );
}
