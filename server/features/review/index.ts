export { measureAgreement, opinionsOn } from './agreement.js';
export { describeCoefficient, type Agreement } from './agreement-figures.js';
export { createQueue } from './new-queue.js';
export { needsPractice } from './practice.js';
export { selectQueues } from './queries/queues.js';
export { assignmentSchema, isFinished, USUAL_SECONDS } from './queue.js';
export { findQueue, setClosed, withProgress } from './queues.js';
export { reviewBacklogOf, type ReviewBacklog } from './review-backlog.js';
