export { deleteWaitingReceipt, erasedAmong, eraseInteractions } from './erasure.js';
export { expireContent } from './expiry.js';
export { maskAcrossRevisions, maskAfterUpdates } from './mask-conversations.js';
export { continueMasking } from './mask-stored.js';
export {
  maskerFrom,
  maskerOf,
  maskInteraction,
  noteMasker,
  searchForms,
  trialMasker,
  type Masker,
  type Masking,
} from './masking.js';
export { eraseSpans } from './queries/erasure.js';
export { privacyOf, setUpPrivacy, startMasking } from './settings.js';
export { noteMaskedIds, watchReceipts } from './waiting-receipts.js';
