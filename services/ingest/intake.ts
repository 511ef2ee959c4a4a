import { clipBetweenValues, detectLanguage, type Phrase } from '#libs/base';
import {
  encodeStage,
  MAX_CODE_CHARS,
  MAX_TEXT_CHARS,
  replyTo,
  textReply,
  type Received,
  type ReplyBody,
  type Request,
  type Sign,
  type Turn,
} from '#libs/messages';
import { obey, type Obeyed, type Records } from './commands/index.ts';
import { standsAlone, type Intake, type Submission } from './surface.ts';

/** An answer quicker than this is a single message. */
const SLOW_AFTER_MS = 1_500;
const EXCERPT_CHARS = 200;
export const WORKING = { en: 'Working on it…', ko: '확인하고 있습니다…' };

export function createIntake(records: Records, sign: Sign): Intake {
  const { service, results, desk } = records;
  const { policy, log } = service;

  function requestFrom(submission: Submission, history: Turn[]): Request {
    const { id, asOf, asker, origin, conversation, input, readOnly, timezone = policy.timezone } = submission;
    // "example.org?" has no language of its own, so it keeps the conversation's.
    const texts = [...history.map(({ text }) => text), 'text' in input ? input.text : ''];
    const language = texts.map(detectLanguage).findLast((found) => found !== undefined) ?? 'en';
    return sign('request', { id, asOf, asker, origin, conversation, input, language, timezone, readOnly });
  }

  async function refuse(submission: Submission, kind: 'question' | 'access_denied', reason: Phrase): Promise<void> {
    const { input, asker } = submission;
    const whole = 'text' in input ? input.text : input.code;
    // Tokenized before it is cut, since half an address would go unrecognized.
    const text = service
      .tokenizer(submission)
      .tokenize(clipBetweenValues(whole, MAX_TEXT_CHARS))
      .slice(0, EXCERPT_CHARS);
    const request = requestFrom({ ...submission, asker: { ...asker, sources: [] }, input: { text } }, []);
    const trail = service.trail(request);
    trail.add(kind, { text, reason: reason.en }, 'refused');
    await Promise.all([trail.flush(), service.reply(request, textReply('refused', reason, request))]);
  }

  function forward(received: Received, obeyed: Obeyed | undefined): Promise<void> {
    const { request } = received;
    if (!obeyed || 'undo' in obeyed) return service.enqueue('received', received);
    if (!('change' in obeyed)) return service.reply(request, obeyed);
    const usage = { modelCalls: 0, tokens: 0 };
    return service.enqueue('recipes', {
      ...received,
      intent: 'write',
      recipe: obeyed.change,
      topics: [],
      nearest: [],
      usage,
    });
  }

  async function noticeSlowness(request: Request, working: ReplyBody): Promise<void> {
    const latest = await results.read(request.id);
    if (latest?.sequence !== encodeStage({ phase: 'working' })) return;
    await service.reply(request, { ...working, stage: { phase: 'working', update: 1 } });
  }

  return {
    async submit(submission, pace) {
      const tooLong = lengthRefusal(submission.input);
      if (tooLong) return refuse(submission, 'question', tooLong);

      const [seen, history] = standsAlone(submission)
        ? [false, []]
        : await Promise.all([results.has(submission.id), results.history(submission.conversation)]);
      if (seen) return;
      const request = requestFrom(submission, history);
      const trail = service.trail(request);
      trail.add('question', { ...request.input, context: submission.context, timezone: request.timezone }, 'asked');
      // Most commands change something in opsgate itself, such as a freeze or a saved recipe.
      const obeyed = request.readOnly ? undefined : await obey(records, request, history);
      if (obeyed && 'undo' in obeyed) {
        // First, so that the log keeps the asker's own words as the question.
        await trail.flush();
        if (await desk.revisit(submission, { id: obeyed.undo, to: 'undo' })) return;
      }
      await Promise.all([forward({ request, history, context: submission.context }, obeyed), trail.flush(pace)]);

      // Only now: a record with no message behind it would make the sender's retry look like a duplicate.
      const working = textReply('working', WORKING, request);
      await results.store(replyTo(request, working));
      if (request.origin.surface !== 'slack') return;
      setTimeout(() => {
        noticeSlowness(request, working).catch((err: unknown) => log.warn({ err }, 'slow notice not sent'));
      }, SLOW_AFTER_MS).unref();
    },
    deny: (submission, reason) => refuse(submission, 'access_denied', reason),
  };
}

function lengthRefusal(input: Request['input']): Phrase | undefined {
  const [length, limit] = 'text' in input ? [input.text.length, MAX_TEXT_CHARS] : [input.code.length, MAX_CODE_CHARS];
  if (length <= limit) return undefined;
  const [given, allowed] = [length, limit].map((count) => count.toLocaleString('en'));
  return {
    en: `That is ${given} characters long, and the limit is ${allowed}. Send a shorter one.`,
    ko: `길이가 ${given}자로 한도(${allowed}자)를 넘습니다. 더 짧게 보내 주세요.`,
  };
}
