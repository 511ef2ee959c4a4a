// The contract for a source's part in `opsgate doctor`, which tells an admin whether the source is set up right.
import type { Logger } from '#libs/base';
import type { Config } from '#libs/config';
import type { Instance } from './source.ts';
import type { Run } from './run.ts';

/** One thing that `opsgate doctor` found. Only an admin reads it. */
export interface Finding {
  /** `unproven` marks something that only a write could test. Only a `fault` makes `opsgate doctor` fail. */
  status: 'ok' | 'unproven' | 'warning' | 'fault';
  text: string;
  fix?: string;
}

export type Findings = AsyncGenerator<Finding, void, void>;

export const ok = (text: string): Finding => ({ status: 'ok', text });
export const unproven = (text: string): Finding => ({ status: 'unproven', text });
export const warning = (text: string, fix: string): Finding => ({ status: 'warning', text, fix });
export const fault = (text: string, fix: string): Finding => ({ status: 'fault', text, fix });

export interface CheckOptions {
  instance: Instance;
  config: Config;
  /** The source's actions that the policy lets a person approve. */
  actions: string[];
  /** The run that the check reads through. It cannot plan changes, and its signal aborts at the time limit. */
  run: Run;
  log: Logger;
}

/** Tests one instance, using only reads. A thrown error is reported as a fault, after the findings yielded so far. */
export type Check = (options: CheckOptions) => Findings;
