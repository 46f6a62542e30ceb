#!/usr/bin/env node
import { runCommandLine } from './wiring/commands.js';
import { outboundSettings } from './config-outbound.js';
import { databaseSettings, siteSettings } from './config.js';

process.exitCode = await runCommandLine(process.argv, {
  database: databaseSettings(process.env),
  site: () => siteSettings(process.env),
  outbound: () => outboundSettings(process.env),
  // Loaded on demand, so that other commands start faster.
  startServer: async (db, options) => (await import('./app.js')).startServer(db, options),
});
