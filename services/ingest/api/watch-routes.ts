import type { FastifyInstance, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { OpsError } from '#libs/base';
import { WatchDraft, type WatchStatus } from '#libs/messages';
import { describeWatch, placeOf } from '../keeping/index.ts';
import { HttpError, keySubject, requireCaller } from '../http/caller.ts';
import { openOnce, type OpenOnceContext } from '../http/idempotency.ts';
import type { HttpContext } from '../http/server.ts';
import { parseForm } from '../requests/input.ts';
import type { Confirmation } from '../watches/index.ts';

const Edit = z.strictObject(WatchDraft.partial().shape);
const Making = Edit.required({ read: true, rule: true });
const InWords = z.strictObject({ say: z.string().min(1) });
const Snooze = z.strictObject({ until: z.iso.datetime({ offset: true }) });
/** The console sends the reader's language and time zone. */
const Reader = z.object({
  'accept-language': WatchDraft.shape.language.catch('en'),
  'x-timezone': WatchDraft.shape.timezone.optional().catch(undefined),
});

type ById = { Params: { id: string } };

export function watchRoutes(
  scope: FastifyInstance,
  context: OpenOnceContext & Pick<HttpContext, 'watches' | 'keeping' | 'policy'>,
): void {
  const { watches, keeping, policy, now } = context;

  function caller(request: FastifyRequest): Parameters<typeof keeping.editInWords>[2] {
    const { 'accept-language': language, 'x-timezone': timezone = policy.timezone } = Reader.parse(request.headers);
    return { ...keySubject(requireCaller(request, 'ask')), asOf: new Date(now()).toISOString(), language, timezone };
  }

  const named = (request: FastifyRequest<ById>): Promise<WatchStatus> =>
    keeping.required(caller(request), request.params.id).catch((error: unknown) => {
      throw error instanceof OpsError && error.code === 'watch_unknown'
        ? new HttpError(404, 'This key has no such watch.')
        : error;
    });
  const toJson = (request: FastifyRequest, watch: WatchStatus): object => ({
    ...watch,
    said: describeWatch(watch, caller(request)),
  });
  const confirmed = (request: FastifyRequest, { watch, firedLastWeek, notices }: Confirmation): object => ({
    ...toJson(request, watch),
    firedLastWeek,
    notices: notices.map((notice) => notice[caller(request).language]),
  });

  scope.get('/watches', async (request) =>
    (await keeping.listed(caller(request))).map((watch) => toJson(request, watch)),
  );
  scope.get<ById>('/watches/:id', async (request) => toJson(request, await named(request)));

  scope.post('/watches', async (request, response) => {
    const by = caller(request);
    const given = withCheckedForm(Making.parse(request.body));
    const {
      words = given.rule.kind,
      language = by.language,
      timezone = by.timezone,
      place = placeOf(undefined, by),
    } = given;
    // The same id makes one watch, so a retry with an Idempotency-Key does.
    const id = await openOnce(context, request, given, async () => undefined);
    const made = await watches.create({ ...given, words, language, timezone, place }, { ...by, id });
    return response.code(201).send(confirmed(request, made));
  });

  scope.patch<ById>('/watches/:id', async (request) => {
    const [{ id }, by] = [await named(request), caller(request)];
    const say = InWords.safeParse(request.body).data?.say;
    const edit =
      say === undefined
        ? watches.edit(id, withCheckedForm(Edit.parse(request.body)), by)
        : keeping.editInWords(id, say, by);
    return confirmed(request, await edit);
  });

  scope.delete<ById>('/watches/:id', async (request) => {
    const { id } = await watches.remove((await named(request)).id, caller(request));
    return { removed: id };
  });

  for (const [path, step] of [
    ['pause', 'pause'],
    ['resume', 'resume'],
    ['run', 'runNow'],
  ] as const) {
    scope.post<ById>(`/watches/:id/${path}`, async (request) =>
      toJson(request, await watches[step]((await named(request)).id, caller(request))),
    );
  }

  scope.post<ById>('/watches/:id/snooze', async (request) => {
    const { id } = await named(request);
    return toJson(request, await watches.snooze(id, Snooze.parse(request.body).until, caller(request)));
  });
}

function withCheckedForm<Draft extends Partial<WatchDraft>>(draft: Draft): Draft {
  const { read } = draft;
  return read && 'form' in read && read.form ? { ...draft, read: { ...read, form: parseForm(read.form) } } : draft;
}
