export interface Reply {
  command: string;
  rowCount: number;
  rows: unknown[];
}

interface Connection {
  /** Identifies the database session. Absent behind a pooler, which may give each transaction a different one. */
  session?: object;
  /** Another process has used the session meanwhile, and may have changed its settings. */
  handedOver?: boolean;
  /** Under a `name`, the session keeps the statement and its plan. A name always stands for the same text. */
  query(sql: string, parameters: readonly unknown[], name?: string): Promise<Reply>;
  release(broken?: boolean): void;
}

/** What both engines offer. */
export interface Pool {
  connect(): Promise<Connection>;
  end(): Promise<void>;
}

/** The same pool, which hands each connection to `setUp` first. That is outside any transaction, so settings last. */
export function withConnectionSetup(
  pool: Pool,
  setUp: (connection: Connection) => Promise<Connection>,
): Pool {
  return {
    ...pool,
    async connect() {
      const connection = await pool.connect();
      return setUp(connection).catch((error: unknown) => {
        connection.release();
        throw error;
      });
    },
  };
}
