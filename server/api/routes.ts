import { alertRoutes } from './alerts.js';
import { detectorRoutes } from './detectors.js';
import { erasureRoutes } from './erasure.js';
import { evaluationRoutes } from './evaluations.js';
import { interactionRoutes } from './interactions.js';
import { labelRoutes } from './labels.js';
import { queueRoutes } from './queues.js';
import { rateRoutes } from './rates.js';
import { receiptRoutes } from './receipts.js';

export const ROUTES = [
  ...interactionRoutes,
  ...erasureRoutes,
  ...receiptRoutes,
  ...labelRoutes,
  ...queueRoutes,
  ...detectorRoutes,
  ...evaluationRoutes,
  ...rateRoutes,
  ...alertRoutes,
];
