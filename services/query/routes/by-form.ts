import { drillDowns } from '#libs/forms';
import type { ReplyBody } from '#libs/messages';
import type { Catalog } from '#libs/sources/kit';
import { othersFor, type RequestContext } from '../context/context.ts';
import type { RouteResult } from '../handling/handle-request.ts';
import { locateForm, readForm, withReading, type FormResult } from '../sources.ts';
import { withSession, type SessionDeps } from './session.ts';

/** Reads the form that the rules, a model or the caller filled in. Returns nothing if a model's program takes over. */
export async function answerByForm(deps: SessionDeps, asked: RequestContext): Promise<RouteResult> {
  // A form only reads, whatever intent came with it.
  const context = { ...asked, access: { ...asked.access, changes: undefined } };
  const { form, catalog } = locateForm(context.classified.form);
  const route = context.classified.formByModel ? 'form' : 'recipe';
  return withSession(deps, context, catalog, { route, form }, async (session, run) =>
    formReply(await readForm(session, form, othersFor(context, run)), catalog, context),
  );
}

/** Makes the reply for a form's result. It begins with the form in words, and ends with the drill-downs. */
export function formReply(
  result: FormResult,
  { subjects }: Catalog,
  { request, classified }: RequestContext,
): ReplyBody {
  // "Fresh" is said back, but holds for this answer only.
  const { fresh = classified.fresh, ...form } = result.form;
  const subject = subjects?.find(({ name }) => name === form.of);
  if (!subject) throw new Error('A result holds a form about a subject that its source lacks');
  return {
    status: 'answered',
    ...withReading({ ...result, form: { ...form, ...(fresh && { fresh }) } }, subject, request.language),
    choices: [...(result.choices ?? []), ...drillDowns(form, subject, request)],
  };
}
