import { Router, urlencoded } from 'express';
import { ASSETS, readAsset, type AssetName } from '../../views/shared/assets.js';
import type { LayoutData } from '../../views/shared/layout-context.js';
import { may } from '../core/access.js';
import { NotFoundError } from '../core/errors.js';
import { sha256 } from '../core/hash.js';
import type { Project } from '../core/project.js';
import { identify } from '../features/accounts/index.js';
import { joinPages } from '../features/accounts/pages/join.js';
import { ownAccountPages } from '../features/accounts/pages/own-account.js';
import { signInPages } from '../features/accounts/pages/sign-in.js';
import { ssoPages } from '../features/accounts/pages/sso.js';
import { projectPages } from '../features/projects/pages/projects.js';
import { withCachedPlans, type Db } from '../platform/database/database.js';
import type { Scope } from '../platform/database/scope.js';
import { withNeed } from '../platform/http/with-need.js';
import { signedIn } from '../platform/http/page.js';
import { answerRepeatedForms } from '../platform/http/repeated-forms.js';
import { siteOf } from '../platform/http/site.js';
import { projectsOf } from '../platform/projects.js';
import { beginReviewRequest } from '../platform/review-priority.js';
import { SECTIONS } from './project-pages.js';

export function webRouter(database: Db, home: string): Router {
  const router = Router();
  for (const name of Object.keys(ASSETS) as AssetName[]) {
    const text = readAsset(name);
    // Browsers ask for the icon whenever the address changes, as it does with every label.
    const headers = {
      'Cache-Control': name === 'icon.svg' ? 'max-age=86400' : 'no-cache',
      ETag: `"${sha256(text)}"`,
    };
    router.get(
      `/assets/${name}`,
      withNeed('anyone', (_request, response) => void response.set(headers).type(name).send(text)),
    );
  }
  router.use('/projects/:project/queues/:queue/review', (_request, response, next) => {
    response.once('close', beginReviewRequest());
    response.locals.db = withCachedPlans(database);
    next();
  });
  router.use(urlencoded({ limit: '2mb' }), answerRepeatedForms());
  router.use(async (request, response, next) => {
    const { db = database } = response.locals as { db?: Db };
    const caller = await identify(db, request);
    const projects = caller ? await projectsOf(db, caller) : [];
    const { sso } = siteOf(request);
    const layout: LayoutData = {
      projects: projects.map(({ name }) => name),
      person: caller?.id === undefined ? undefined : caller.name,
      serverAdmin: caller?.server_admin,
      sso: sso && { only: sso.only },
      can: () => false,
    };
    Object.assign(response.locals, { db, caller, projects, layout });
    next();
  });
  router.use(signInPages, ssoPages, joinPages, ownAccountPages, projectPages(home));

  router.use('/projects/:project', (request, response, next) => {
    const caller = signedIn(response);
    const project = (response.locals.projects as Project[]).find(
      ({ name }) => name === request.params.project,
    );
    // The same answer whether or not it exists, so that its name stays private.
    if (!project) throw new NotFoundError('You have no project of this name.');
    response.locals.scope = { db: response.locals.db as Db, project, actor: caller.name } satisfies Scope;
    response.locals.layout = {
      ...(response.locals.layout as LayoutData),
      project: project.name,
      can: (need) => may(caller, project.id, need),
    } satisfies LayoutData;
    next();
  });
  router.use('/projects/:project', ...SECTIONS);
  router.use(() => {
    throw new NotFoundError('There is no page at this address.');
  });
  return router;
}
