/** Each turn refunds an order in four events. The refund of every 500th is only pending. */
export function longConversation(id, turns) {
  const events = Array.from({ length: turns }, (_, turn) => {
    const order = `ORD-${100_000 + turn}`;
    return [
      { type: 'message', role: 'user', text: `Please refund order ${order}, it arrived damaged.` },
      { type: 'tool_call', id: `c${turn}`, name: 'issue_refund', arguments: { order_id: order } },
      {
        type: 'tool_result',
        call_id: `c${turn}`,
        content: { order_id: order, status: turn % 500 === 250 ? 'pending' : 'completed' },
      },
      { type: 'message', role: 'assistant', text: `Your refund for ${order} is complete.` },
    ];
  });
  return { id, events: events.flat() };
}
