#!/usr/bin/env node
import { runCommand } from "../dist/command.js";

runCommand(process.argv.slice(2));
