// What helper processes run. Each task is loaded on first use.
import { serveTasks } from '../platform/offload/helper.js';

export default serveTasks({
  judgeRecords: async () => (await import('../features/detection/tasks/judge-records.js')).judgeRecords,
  checkBody: async () => (await import('../features/detection/tasks/check-body.js')).checkBody,
  readRecords: async () => (await import('../features/ingest/tasks/read-records.js')).readRecords,
  readSpans: async () => (await import('../features/ingest/tasks/read-spans.js')).readSpans,
  buildConversations: async () =>
    (await import('../features/ingest/tasks/build-conversations.js')).buildConversations,
  drawRecord: async () => (await import('../features/interactions/tasks/draw-record.js')).drawRecord,
  searchExamples: async () => (await import('../features/workshop/tasks/search-examples.js')).searchExamples,
});
