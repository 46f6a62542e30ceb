export interface Reply {
  command: string;
  rowCount: number;
  rows: unknown[];
}

/** An error in a form that survives the trip between threads or processes. */
export interface Failure {
  error: { message: string; code?: string };
}

export interface Query {
  sql: string;
  parameters: readonly unknown[];
}

/** Sole use of the engine's one connection, until it is released. */
export interface Lease {
  query(query: Query): Promise<Reply>;
  release(): void;
}

/** A way to the engine: in this process, or through the process that holds the folder. */
export interface Link {
  /** Resolves to nothing when the link has ended and a new one is needed. */
  acquire(): Promise<Lease | undefined>;
  close(): Promise<void>;
}

export function toFailure(error: unknown): Failure {
  const { message = String(error), code } = error as { message?: string; code?: string };
  return { error: { message, code } };
}

export function unwrap<T extends object>(answer: T | Failure): T {
  if ('error' in answer) throw Object.assign(new Error(answer.error.message), { code: answer.error.code });
  return answer;
}
