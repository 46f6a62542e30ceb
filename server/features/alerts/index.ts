export type { AlertStatus } from './alert.js';
export { checkAlerts } from './check.js';
export { markAnnounced } from './queries/deliveries.js';
export { changeRule } from './rules.js';
export { alertStatuses } from './states.js';
export { ATTEMPTS, deliver, dueDeliveries } from './webhooks.js';
