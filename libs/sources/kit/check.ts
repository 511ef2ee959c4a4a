// The contract for a source's part in `opsgate doctor`, which tells an admin whether the source is set up right.
import type { Logger } from '#libs/base';
import type { Config } from '#libs/config';
import type { Instance } from './source.ts';
import type { Run } from './run.ts';

/** One thing that `opsgate doctor` found. Only an admin reads it. */
export interface Finding {
  /** `unproven` is for what only a write could test. Only a `fault` makes doctor fail. */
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
  /** It can plan no change, and its signal is the time limit. */
  run: Run;
  log: Logger;
}

/** Probes one instance with reads alone. What it throws is reported as a fault, after what it has yielded. */
export type Check = (options: CheckOptions) => Findings;
