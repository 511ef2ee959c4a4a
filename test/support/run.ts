import { openGate } from '#libs/gate';
import type { Language, Phrase } from '#libs/language';

interface Overrides {
  asOf?: string;
  timezone?: string;
  language?: Language;
  sources?: string[];
  defaultZone?: string;
  signal?: AbortSignal;
}

/** The real gate, opened for a test. `progress` collects what a waiting asker would be told. */
export function testRun({ sources = ['*'], defaultZone, signal, ...request }: Overrides = {}) {
  const progress: Phrase[] = [];
  const { run, evidence } = openGate({
    request: {
      asOf: new Date().toISOString(),
      timezone: 'UTC',
      language: 'en',
      asker: { id: 'key:test', sources },
      ...request,
    },
    defaultZone,
    signal: signal ?? new AbortController().signal,
    onProgress: (text) => progress.push(text),
  });
  return { run, evidence, progress };
}
