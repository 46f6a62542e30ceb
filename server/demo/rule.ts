/** The rule file of completion@2: the built-in logic, taught the house vocabulary of one tenant. */
export const DEMO_RULE = `name: completion
kind: completion
description: Knows Casa Lumbre's back office, and how its agent says that a refund is done
options:
  actions:
    refund:
      # The back office pays refunds through this transaction.
      tools: [zfi_rv02]
      phrases:
        - squared away
        - ya quedó
  states:
    complete: [POSTED]
    pending: [TRAY] # waiting for finance to sign off
    failed: [R9] # turned down by the bank
`;
