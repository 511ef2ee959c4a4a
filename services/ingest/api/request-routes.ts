import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { isTimezone, Language } from '#libs/base';
import type { Result } from '#libs/replies';
import { requireCaller, HttpError } from '../http/caller.ts';
import { openOnce, type OpenOnceContext } from '../http/idempotency.ts';
import type { HttpContext } from '../http/server.ts';
import { requireVisible, waitForResult, whyMissing } from '../http/visibility.ts';
import { parseForm, type Input } from '../requests/input.ts';

const filled = z.string().refine((text) => text.trim() !== '', 'Must not be empty');

const Body = z
  .strictObject({
    text: filled.optional(),
    form: z.unknown().optional(),
    code: filled.optional(),
    file: z.string().optional(),
    language: Language.nullish(),
    conversation: z.string().min(1).max(200).nullish(),
    timezone: z.string().trim().refine(isTimezone, 'Use an IANA time zone such as Asia/Seoul').nullish(),
  })
  .refine(
    ({ text, form, code }) => [text, form, code].filter((given) => given !== undefined).length === 1,
    'Give either text or code, or a form',
  )
  .refine(({ text, file }) => file === undefined || text !== undefined, 'A file goes with text, such as "import this"');

function inputOf({ text, form, code }: z.infer<typeof Body>): Input {
  if (text !== undefined) return { text: text.trim() };
  return code === undefined ? { form: parseForm(form) } : { code };
}

export function requestRoutes(
  scope: FastifyInstance,
  context: OpenOnceContext & Pick<HttpContext, 'intake' | 'changeIndex'>,
): void {
  const { intake, results, changeIndex } = context;

  scope.post('/requests', async (request) => {
    const key = requireCaller(request, 'ask');
    const body = Body.parse(request.body);
    const content = {
      input: inputOf(body),
      file: body.file,
      conversation: body.conversation ?? undefined,
      timezone: body.timezone ?? undefined,
      language: body.language ?? undefined,
    };
    let result: Promise<Result> | undefined;
    const id = await openOnce(context, request, content, async (envelope) => {
      const submitted = intake.submit({ ...content, ...envelope }, 'soon');
      // A quick answer can arrive before the question's audit event is stored. The answer is returned without waiting.
      result = waitForResult(results, key, envelope.id);
      await Promise.race([result, submitted]);
    });
    return result ?? waitForResult(results, key, id);
  });

  scope.get<{ Params: { id: string } }>('/requests/:id', async (request) => {
    const key = requireCaller(request);
    const { id } = request.params;
    // The id may be a plan id, because the card of a resumed change names the later plan and not that plan's request.
    const reply = (await results.read(id)) ?? (await changeIndex.byPlan(id));
    if (!reply) throw new HttpError(404, await whyMissing(results, id));
    return requireVisible(key, reply);
  });
}
