export { erasedAmong, eraseInteractions } from './erasure.js';
export { expireContent } from './expiry.js';
export { maskerOf, maskInteraction, noteMasker, type Masker } from './masking.js';
export { eraseSpans } from './queries/erasure.js';
export { privacyOf, startMasking } from './settings.js';
