// What a source gives for a report: its declaration, and the code that makes it.
import type { Report } from '#libs/forms';
import type { Form } from '#libs/messages';
import type { Others } from '../others.ts';
import type { RecipeResult } from '../recipe.ts';

export interface ReadableReport<Api> extends Report {
  /** Reads a form that `checkForm` has passed. The form that comes back has the scope and window that were chosen. */
  read(api: Api, form: Form, others: Others): Promise<RecipeResult & { form: Form }>;
}

export function defineReport<Api>(report: Omit<ReadableReport<Api>, 'kind'>): ReadableReport<Api> {
  return { ...report, kind: 'report' };
}
