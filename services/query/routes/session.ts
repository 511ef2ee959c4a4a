// What a recipe and a form both need around them: their source's session behind the gate, and a way out when the source
// is not connected or cannot answer.
import { z } from 'zod';
import { OpsError } from '#libs/base';
import { isUnattended, type Classified, type ReplyBody } from '#libs/messages';
import { replyWithoutModel } from '#libs/replies';
import type { Service } from '#libs/runtime';
import type { Catalog, Run, Session, SnapshotUse } from '#libs/sources/kit';
import { gateFor, type RequestContext } from '../context/context.ts';
import type { Method } from '../context/recorder.ts';
import type { RouteResult } from '../handling/handle-request.ts';
import { modelForRecipes, type ModelDeps } from '../model/recipe-questions.ts';
import { AUDIT_SOURCE, sourceOff, unexpectedShape, type ConnectedSource } from '../sources.ts';

export type SessionDeps = ModelDeps & Pick<Service, 'enqueue'> & { sources: ConnectedSource[] };

/** Runs `work` on a session of the source, if the asker is granted it. Returns nothing if a model takes over. */
export async function withSession(
  deps: SessionDeps,
  context: RequestContext,
  catalog: Catalog,
  method: Method,
  work: (session: Session, run: Run) => Promise<RouteResult>,
): Promise<RouteResult> {
  const { classified, recorder } = context;
  const reader = deps.sources.find((source) => source.catalog === catalog)?.reader;
  if (!reader) return withoutSource(deps, context, catalog);

  recorder.begin(method);
  const { run } = gateFor(context);
  run.requireGrant(catalog.name);
  try {
    return await work(
      reader.open(
        run,
        isUnattended(context.request) ? undefined : modelForRecipes(deps, context),
        snapshotUse(context),
      ),
      run,
    );
  } catch (error) {
    if (error instanceof z.ZodError) throw unexpectedShape(catalog.title, error);
    if (!(error instanceof OpsError && error.code === 'not_applicable') || isExact(classified)) throw error;
    return leaveToModel(deps, classified);
  }
}

/** A request that may plan a change never sees a snapshot. */
function snapshotUse({ access, classified }: RequestContext): SnapshotUse | undefined {
  if (access.changes) return undefined;
  return classified.fresh || classified.form?.fresh ? 'renew' : 'reuse';
}

/** A form that was sent as data, or a read that nobody waits for, means what it says. No model reads it another way. */
const isExact = ({ request }: Classified): boolean =>
  isUnattended(request) || ('text' in request.input && request.input.form !== undefined);

/** Another source may still answer a question, so a model gets to try. */
async function withoutSource(
  deps: Pick<SessionDeps, 'askModel' | 'enqueue'>,
  context: Pick<RequestContext, 'request' | 'classified' | 'access'>,
  catalog: Catalog,
): Promise<ReplyBody | undefined> {
  const { request, classified, access } = context;
  const { title, variables } = catalog;
  const [variable] = variables.read;
  const hasNoOther = access.granted.every((source) => source.catalog.name === AUDIT_SOURCE);
  if (classified.intent === 'write' || isExact(classified) || hasNoOther) throw sourceOff(catalog);
  if (deps.askModel) return leaveToModel(deps, context.classified);
  const unanswered = replyWithoutModel({ ...classified, ...access });
  const { headline, paragraphs = [] } = unanswered.answer;
  const hint = {
    en: `If you meant ${title}, an admin can connect that by setting ${variable}.`,
    ko: `${title}에 대한 질문이라면, 관리자가 ${variable} 변수를 설정해 연결할 수 있습니다.`,
  };
  return { ...unanswered, answer: { headline, paragraphs: [hint[request.language], ...paragraphs] } };
}

async function leaveToModel({ enqueue }: Pick<SessionDeps, 'enqueue'>, classified: Classified): Promise<undefined> {
  await enqueue('programs', { ...classified, recipe: undefined, form: undefined, formByModel: undefined });
}
