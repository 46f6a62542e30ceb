import { MISSING } from './needs.js';

export default function setup() {
  if (MISSING.length && process.env.SAYDO_TEST_NO_SKIPS) {
    throw new Error(`SAYDO_TEST_NO_SKIPS is set. ${MISSING.join(' ')}`);
  }
  return () => MISSING.forEach((message) => console.warn(message));
}
