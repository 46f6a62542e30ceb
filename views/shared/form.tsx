import { randomUUID } from 'node:crypto';
import type { ComponentProps } from 'preact';

/** Every form that changes something. Its ticket lets the server tell a repeat from a new action. */
export function Form({ children, ...attributes }: ComponentProps<'form'>) {
  return (
    <form method="post" {...attributes}>
      {children}
      <input type="hidden" name="ticket" value={randomUUID()} />
    </form>
  );
}
