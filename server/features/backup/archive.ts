// An archive is gzipped JSON Lines: a head, then each table's name followed by its rows, then an end.
// A row is an array of Postgres's own text for each value, or null, so that no value passes through JavaScript.
import { z } from 'zod';

export const ARCHIVE_FORMAT = 1;

export const headSchema = z.object({
  saydo_archive: z.int(),
  release: z.string(),
  created_at: z.string(),
  /**
   * The migrations that were applied when the rows were written. A restore applies them, loads the rows, and
   * applies the rest.
   */
  migrations: z.array(z.string()).min(1),
});

export const markSchema = z.union([
  z.object({ table: z.string(), columns: z.array(z.string()) }),
  z.object({ end: z.record(z.string(), z.int()) }),
]);

export type ArchiveHead = z.infer<typeof headSchema>;

/** How many rows each table has. */
export type RowCounts = Record<string, number>;
