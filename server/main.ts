#!/usr/bin/env node
import { runCommandLine } from './wiring/commands.js';

// A failed write rejects its own promise. With no listener, the event would end the process first.
process.stdout.on('error', () => {});
process.exitCode = await runCommandLine(process.argv.slice(2), process.env);
