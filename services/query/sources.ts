import type { z } from 'zod';
import { OpsError, type Language } from '#libs/base';
import { enabledInstances } from '#libs/config';
import { checkForm, sayForm, type Subject } from '#libs/forms';
import type { Form } from '#libs/messages';
import type { Service } from '#libs/runtime';
import { allSources, catalogs } from '#libs/sources';
import { subjectsOf, type Catalog, type Others, type Reader, type RecipeResult, type Session } from '#libs/sources/kit';

/** The name of the audit source. It holds opsgate's own records, and no data from the team's systems. */
export const AUDIT_SOURCE = 'audit';

export type FormResult = RecipeResult & { form: Form };

export interface ConnectedSource {
  catalog: Catalog;
  reader: Reader;
}

/** Connects the sources whose variables are set. The clients of the others are never loaded. */
export async function connectSources({
  env,
  policy,
  redis,
  timings,
  log,
  sealer,
  now,
}: Pick<Service, 'env' | 'policy' | 'redis' | 'timings' | 'log' | 'sealer' | 'now'>): Promise<ConnectedSource[]> {
  const sources: ConnectedSource[] = [];
  const snapshot = { sealer: sealer('snapshot'), now };
  for (const { catalog, read } of allSources) {
    const instances = enabledInstances(catalog, policy, env);
    if (instances.length === 0) continue;
    const { createReader } = await read();
    sources.push({
      catalog,
      reader: createReader({
        instances,
        policy: policy[catalog.name],
        config: policy,
        redis,
        timings: timings.sources,
        log,
        snapshot,
      }),
    });
  }
  return sources;
}

export function sourceOff({
  title,
  variables: {
    read: [variable],
  },
}: Catalog): OpsError {
  return new OpsError(
    {
      en: `${title} is not connected. An admin can connect it by setting ${variable}.`,
      ko: `${title} 연결이 설정되지 않았습니다. 관리자가 ${variable} 변수를 설정하면 연결됩니다.`,
    },
    { code: 'source_off' },
  );
}

/** Checks a form that anyone may have written, and finds the source that it is about, connected or not. */
export function locateForm(given: unknown): { form: Form; subject: Subject; catalog: Catalog } {
  const { form, subject } = checkForm(given, subjectsOf(catalogs));
  const catalog = catalogs.find(({ subjects }) => subjects?.includes(subject));
  if (!catalog) throw new Error('A subject belongs to no source');
  return { form, subject, catalog };
}

export function readForm(session: Session, form: Form, others: Others): Promise<FormResult> {
  if (!session.readForm) throw new Error('A catalog lists a subject that its reader cannot read');
  return session.readForm(form, others);
}

/** Begins a form's answer with the form in words. */
export function withReading(result: FormResult, subject: Subject, language: Language): FormResult {
  return { ...result, answer: { ...result.answer, reading: sayForm(result.form, subject, language) } };
}

export function runRecipe(session: Session, name: string, params: unknown): Promise<RecipeResult> {
  if (!session.runRecipe) throw new Error('A catalog lists a recipe that its reader cannot run');
  return session.runRecipe(name, params);
}

export function unexpectedShape(title: string, cause: z.ZodError): OpsError {
  const field = cause.issues[0]?.path.join('.') || 'result';
  return new OpsError(
    {
      en: `${title} answered in a shape that I do not know (at "${field}"), so I give no figures.`,
      ko: `${title} 응답이 예상한 형식과 달라("${field}") 수치를 제시하지 않습니다.`,
    },
    { code: 'unexpected_shape', cause },
  );
}
