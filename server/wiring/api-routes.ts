import { alertRoutes } from '../features/alerts/api.js';
import { checkRoutes } from '../features/detection/api.js';
import { evaluationRoutes } from '../features/evaluation/api.js';
import { labelRoutes } from '../features/ingest/api/labels.js';
import { receiptRoutes } from '../features/ingest/api/receipts.js';
import { exportRoutes, interactionRoutes } from '../features/interactions/api.js';
import { rateRoutes } from '../features/monitoring/api/rates.js';
import { erasureRoutes } from '../features/privacy/api.js';
import { projectRoutes } from '../features/projects/api.js';
import { releaseRoutes } from '../features/releases/api.js';
import { queueRoutes } from '../features/review/api.js';
import { detectorRoutes } from '../features/workshop/api.js';

export const ROUTES = [
  ...projectRoutes,
  ...interactionRoutes,
  ...checkRoutes,
  ...erasureRoutes,
  ...receiptRoutes,
  ...exportRoutes,
  ...labelRoutes,
  ...queueRoutes,
  ...detectorRoutes,
  ...evaluationRoutes,
  ...releaseRoutes,
  ...rateRoutes,
  ...alertRoutes,
];
