#!/usr/bin/env node
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { version } from '../../package.json';
import { messageOf } from '../../persistence/errors.ts';
import { EXTENSION_DIR } from '../host/extension.ts';
import { note, print } from './terminal.ts';

const HELP = `Usage: afterimage <command>

Commands:
  open [url]            Open a browser that records, and save when it closes
  inspect <zip>         Print the summary of an archive
  recover <stateDir>    Write the archives that a killed browser or host left unsaved
  path                  Print the folder of the extension, for "Load unpacked"

Options:
  --state-dir <dir>     open: where the profile is kept (default: ~/.afterimage)
  --reports-dir <dir>   open, recover: where archives go (default: the current folder)
  --json                inspect: print meta, events and requests as JSON
  -h, --help            Print this help
  -v, --version         Print the version`;

const OPTIONS = {
  'state-dir': { type: 'string' },
  'reports-dir': { type: 'string' },
  json: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean', short: 'v' },
} as const;

const parse = () => parseArgs({ options: OPTIONS, allowPositionals: true });

interface Command {
  /** As the help shows it: `<required>` or `[optional]`. */
  operand?: string;
  options: string[];
  run(operands: string[], values: ReturnType<typeof parse>['values']): Promise<void>;
}

// Imported on demand, as only two of the commands should wait for puppeteer to load.
const COMMANDS: Record<string, Command> = {
  open: {
    operand: '[url]',
    options: ['state-dir', 'reports-dir'],
    async run([url], values) {
      const stateDir = values['state-dir'] ?? join(homedir(), '.afterimage');
      await (await import('./browser.ts')).open(url, stateDir, values['reports-dir'] ?? '.');
    },
  },
  inspect: {
    operand: '<zip>',
    options: ['json'],
    async run([zip = ''], { json = false }) {
      await (await import('./inspect.ts')).inspect(zip, json);
    },
  },
  recover: {
    operand: '<stateDir>',
    options: ['reports-dir'],
    async run([stateDir = ''], values) {
      await (await import('./browser.ts')).recover(stateDir, values['reports-dir'] ?? '.');
    },
  },
  path: { options: [], run: async () => print(EXTENSION_DIR) },
};

/** Gives what to do, or throws what is wrong with the command line. */
function readCommandLine(): () => unknown {
  const { values, positionals } = parse();
  const [name, ...operands] = positionals;
  if (values.version) return () => print(version);
  if (values.help || name === 'help') return () => print(HELP);
  if (name === undefined) throw new Error('Name a command.');

  const command = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (!command) throw new Error(`There is no command "${name}".`);
  const extra = operands[command.operand ? 1 : 0];
  if (extra !== undefined) throw new Error(`${name} does not expect "${extra}".`);
  if (command.operand?.startsWith('<') && !operands[0]) {
    throw new Error(`${name} needs ${command.operand}.`);
  }
  const foreign = Object.keys(values).find((option) => !command.options.includes(option));
  if (foreign) throw new Error(`${name} has no option --${foreign}.`);
  return () => command.run(operands, values);
}

let action: (() => unknown) | undefined;
try {
  action = readCommandLine();
  await action();
} catch (error) {
  note(`afterimage: ${messageOf(error)}${action ? '' : `\n\n${HELP}`}`);
  process.exitCode = action ? 1 : 2;
}
