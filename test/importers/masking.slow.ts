import { expect, test } from 'vitest';
import { trialMasker } from '../../server/features/privacy/masking.js';

test('the start of a key before 20 MB of letters is masked, and does not overflow the stack', () => {
  expect(
    trialMasker()
      .text(`sk-${'A'.repeat(20_000_000)}`)
      .slice(0, 7),
  ).toBe('secret_');
});
