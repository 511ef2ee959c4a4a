// Every question enters here, from any interface. Intake signs the question as a request and records it in the audit
// log. It runs a command itself, sends a form straight to the query service, and puts anything else on the bus for
// the classifier.
import { clip, clipBetweenValues, detectLanguage, type Language, type Phrase } from '#libs/base';
import {
  MAX_CODE_CHARS,
  MAX_TEXT_CHARS,
  textReply,
  type AlertLook,
  type Classified,
  type Received,
  type RecipeCall,
  type Request,
  type Sign,
  type Turn,
} from '#libs/messages';
import type { Service } from '#libs/runtime';
import type { CommandResult, Pointers, RunCommand } from '../commands/index.ts';
import type { Decisions } from '../decisions/decisions.ts';
import { ALREADY_ASKED, NOT_YOURS } from '../decisions/revisits.ts';
import { markWorking, scheduleSlowNotice } from '../replies/progress.ts';
import { isStandalone, turnedAway } from '../results/request-markers.ts';
import type { Results } from '../results/results.ts';
import { createCorrections } from './corrections.ts';
import { runFileOrder, withPasteApart, type SentFile } from './files.ts';
import { inWords, type Input } from './input.ts';

/** How much of a refused message the audit log keeps. */
const EXCERPT_CHARS = 200;

/** Who sends a request, when, and from where. The interface has already authenticated them. */
export interface Envelope extends Pick<Request, 'asOf' | 'asker' | 'origin' | 'conversation'> {
  /** This id is the same for every delivery of one message, so that the message is answered only once. */
  id: string;
  /** The asker's time zone, if it is known. */
  timezone?: string | undefined;
}

/** A question, a form or a program, as an interface received it. */
export interface Submission extends Envelope, Pointers, Pick<Request, 'readOnly'> {
  input: Input;
  /** A file that came with the question. It is read only if the question asks for an import. */
  file?: SentFile | undefined;
  /** The change that `input` puts in words, if it came from an offer. The words are then not read again. */
  change?: RecipeCall;
  /** What to read, if `input` only says to look into the alert that began the thread. */
  alert?: AlertLook;
  /** The language to answer in. Without it, the question's or the conversation's is used. */
  language?: Language | undefined;
  /** The message that began the thread, such as an alert. */
  context?: string | undefined;
}

/** Each method resolves once its message is durably on the bus, and not before. */
export interface Intake {
  /**
   * Submits a question, a form or a program. Input that is too long gets a refusal as its reply, and a form that is not
   * valid throws. When `audit` is `soon`, the audit event may wait to be sent in a batch. That suits a caller who waits
   * for the reply and not for this promise.
   */
  submit(submission: Submission, audit?: 'now' | 'soon'): Promise<void>;
  /** Records that access was denied, and sends `reason` as the reply. */
  deny(submission: Submission, reason: Phrase): Promise<void>;
}

interface IntakeOptions extends Pick<
  Service,
  'policy' | 'log' | 'timings' | 'tokenizer' | 'trail' | 'reply' | 'enqueue'
> {
  results: Pick<Results, 'has' | 'history' | 'read' | 'store' | 'summary'>;
  decisions: Pick<Decisions, 'revisit' | 'decide'>;
  runCommand: RunCommand;
  sign: Sign;
}

export function createIntake(options: IntakeOptions): Intake {
  const { policy, tokenizer, reply, enqueue, results, decisions, runCommand, sign } = options;
  const takeCorrection = createCorrections(options);

  function signedRequest(submission: Submission, history: Turn[]): Request {
    const { id, asOf, asker, origin, conversation, input, readOnly, timezone = policy.timezone } = submission;
    // A message such as "example.org?" has no language of its own, so it takes the language of the conversation.
    const texts = [...history.map(({ text }) => text), 'text' in input ? input.text : ''];
    const language = submission.language ?? texts.map(detectLanguage).findLast((found) => found !== undefined) ?? 'en';
    const fields = { id, asOf, asker, origin, conversation, language, timezone };
    return sign('request', { ...fields, input: inWords(input, language), readOnly: 'form' in input ? true : readOnly });
  }

  async function refuse(submission: Submission, kind: 'question' | 'access_denied', reason: Phrase): Promise<void> {
    const { asker, language = 'en' } = submission;
    const input = inWords(submission.input, language);
    const whole = 'text' in input ? input.text : input.code;
    // Personal data is replaced with tokens before the text is cut, because half an address would not be recognized.
    const text = clip(tokenizer(submission).tokenize(clipBetweenValues(whole, MAX_TEXT_CHARS)), EXCERPT_CHARS);
    const request = signedRequest({ ...submission, asker: turnedAway(asker), input: { text } }, []);
    const trail = options.trail(request);
    trail.add(kind, { text, reason: reason.en }, 'refused');
    await Promise.all([trail.flush(), reply(request, textReply('refused', reason, request))]);
  }

  /**
   * Sends an ordinary request to the classifier. A form, or a change that a command produced, goes straight to the
   * query service. If a command produced a reply, sends the reply to the asker.
   */
  async function forward(received: Received, command: CommandResult | undefined, alert?: AlertLook): Promise<void> {
    const { request } = received;
    const toQuery = (ruling: Pick<Classified, 'intent' | 'recipe' | 'form' | 'file' | 'alert'>): Promise<void> =>
      enqueue('recipes', { ...received, ...ruling, topics: [], nearest: [], usage: { modelCalls: 0, tokens: 0 } });
    if (alert) return toQuery({ intent: 'read', alert });
    if ('form' in request.input) return toQuery({ intent: 'read', form: request.input.form });
    if (!command || 'revisit' in command)
      return enqueue('received', { ...received, history: await takeCorrection(received) });
    if ('read' in command) return toQuery({ intent: 'read', recipe: command.read });
    if ('change' in command) return toQuery({ intent: 'write', recipe: command.change, file: command.file });
    return reply(request, command);
  }

  async function commandFor(
    { file, change, channels, keeps }: Submission,
    request: Request,
    history: Turn[],
  ): ReturnType<RunCommand> {
    if (file !== undefined) return runFileOrder(request, file);
    // A read-only request runs no command, because most commands change opsgate itself, as freezing or saving a
    // recipe does.
    if (request.readOnly) return undefined;
    return change ? { change } : runCommand(request, history, { channels, keeps });
  }

  return {
    async submit(received, audit) {
      const submission = withPasteApart(received);
      const tooLong = lengthRefusal(inWords(submission.input, 'en'));
      if (tooLong) return refuse(submission, 'question', tooLong);

      const [isDuplicate, history] = isStandalone(submission)
        ? [false, []]
        : await Promise.all([results.has(submission.id), results.history(submission.conversation)]);
      if (isDuplicate) return;
      const request = signedRequest(submission, history);
      const trail = options.trail(request);
      trail.add('question', { ...request.input, context: submission.context, timezone: request.timezone }, 'asked');
      let command = await commandFor(submission, request, history);
      if (command && 'revisit' in command) {
        // The question's audit event is sent first. The log keeps only one question for each request, and that should
        // be the asker's own words.
        await trail.flush();
        const opened = await decisions.revisit({ ...submission, language: request.language }, command.revisit);
        if (opened === request.id) return;
        command = textReply(opened ? 'clarify' : 'refused', opened ? ALREADY_ASKED : NOT_YOURS, request);
      }
      await Promise.all([
        forward({ request, history, context: submission.context }, command, submission.alert),
        trail.flush(audit),
      ]);
      await markWorking(results, request);
      scheduleSlowNotice(options, request);
    },
    deny: (submission, reason) => refuse(withPasteApart(submission), 'access_denied', reason),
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
