// The `forms` global of a program.
import { OpsError } from '#libs/base';
import { describeSubject } from '#libs/forms';
import type { Job } from '#libs/sandbox';
import type { Others, RecipeResult, Run, Session } from '#libs/sources/kit';
import { locateForm, readForm, sourceOff, withReading, type ConnectedSource } from '../sources.ts';

export function formFunctions(
  sessions: Map<ConnectedSource, Session>,
  others: Others,
  run: Run,
  onRead: (result: RecipeResult) => void,
): Job['functions'] {
  function open(given: unknown): ReturnType<typeof locateForm> & { session: Session } {
    const located = locateForm(given);
    const [, session] = [...sessions].find(([{ catalog }]) => catalog === located.catalog) ?? [];
    if (!session) throw sourceOff(located.catalog);
    run.requireGrant(located.catalog.name);
    return { ...located, session };
  }

  return {
    async 'forms.read'(given) {
      const { session, form, subject } = open(given);
      const result = withReading(await readForm(session, form, others), subject, run.language);
      onRead(result);
      return result.data;
    },
    async 'forms.describe'(name) {
      if (typeof name === 'string') return describeSubject(open({ of: name }).subject, { whole: true });
      throw new OpsError('forms.describe takes the name of a subject, such as "traffic".', { code: 'call_malformed' });
    },
  };
}
