// Opens the real gate around a source's reader, with no service running.
import { hash } from 'node:crypto';
import type { Language, Phrase } from '#libs/base';
import type { Policy } from '#libs/config';
import { openGate } from '#libs/gate';
import type { Allowance } from '#libs/messages';
import { createPeople } from '#libs/privacy';
import { catalogs } from '#libs/sources';

interface Overrides {
  asOf?: string;
  timezone?: string;
  language?: Language;
  sources?: string[];
  person?: string;
  defaultZone?: string;
  signal?: AbortSignal;
  allowance?: Allowance;
  /** Lets the run plan changes, under this `actions` section of the policy. */
  actions?: Policy['actions'];
}

/** The real gate, opened for a test. `progress` collects what a waiting asker would be told, and `people` hides names. */
export function testRun({
  sources = ['*'],
  person = 'test',
  defaultZone,
  signal,
  actions,
  allowance,
  ...request
}: Overrides = {}) {
  const progress: Phrase[] = [];
  const concealed = new Map<string, string>();
  const concealer = {
    conceal(value: string, kind = 'PII') {
      const token = `[${kind}_${hash('sha256', value).slice(0, 12)}]`;
      concealed.set(token, value);
      return token;
    },
    reveal: async (token: string) => concealed.get(token),
  };
  const people = createPeople((value, kind) => concealer.conceal(value, kind));
  const { run, evidence } = openGate({
    request: {
      asOf: new Date().toISOString(),
      timezone: 'UTC',
      language: 'en',
      asker: { id: 'key:test', sources, person, memberships: [] },
      ...request,
    },
    defaults: defaultZone ? { zone: defaultZone } : {},
    allowance,
    concealer,
    people,
    changes: actions && { catalogs, policy: { actions } },
    signal: signal ?? new AbortController().signal,
    onProgress: (text) => progress.push(text),
  });
  return { run, evidence, progress, people };
}
