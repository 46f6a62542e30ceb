export { exportMetrics } from './metrics.js';
export { drawDueSamples } from './standing-queues.js';
