// Tries the one small model call with a model of your choice, which this script never calls.
//
//   node evals/form-prompt.ts dump messages.jsonl > prompts.jsonl
//   node evals/form-prompt.ts check messages.jsonl replies.jsonl
//
// A line of the messages is {text}, or a conversation {turns: [{text}]}. A prompt is {id, system, user}, and its reply
// is {id, reply}. Both modes must see the same messages, `--now` and `--timezone`.
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { detectLanguage, isTimezone, messageOf, OpsError } from '#libs/base';
import { Policy } from '#libs/config';
import { sayForm } from '#libs/forms';
import { MAX_TEXT_CHARS, type Form, type Request, type Turn } from '#libs/messages';
import { createTokenizer } from '#libs/privacy';
import { catalogs } from '#libs/sources';
import { subjectsOf } from '#libs/sources/kit';
import { createMatcher, previousTurn, type Prompt, type Verdict } from '#libs/understanding';
import { applyRules } from '../services/classifier/by-rules.ts';
import { formCallFor } from '../services/classifier/form-call.ts';

const USAGE =
  'Usage: form-prompt.ts dump <messages> | check <messages> <replies>, with [--now <ISO time>] [--timezone <name>]';

const Message = z.object({
  text: z.string().max(MAX_TEXT_CHARS),
  meaning: z.string().optional(),
  intent: z.string().optional(),
  needs: z.string().optional(),
});
type Message = z.infer<typeof Message>;
const Line = z.union([z.object({ turns: z.array(Message) }), Message.transform((message) => ({ turns: [message] }))]);
const Reply = z.object({
  id: z.string(),
  reply: z.union([z.string(), z.json().transform((json) => JSON.stringify(json))]),
});

/** What became of one message. `rules` is a recipe or a form, and `no_call` is anything else that the rules settle. */
type Outcome = 'rules' | 'no_call' | 'no_reply' | 'unreadable' | 'no_form' | 'rejected' | 'accepted';

interface Result extends Message {
  id: string;
  outcome: Outcome;
  prompt?: Prompt;
  verdict?: Verdict;
}

const policy = Policy.parse({});
const matcher = createMatcher(catalogs);
const presets = new Map(catalogs.flatMap((catalog) => Object.entries(catalog.presets ?? {})));

function readLines<Item>(file: string, schema: z.ZodType<Item>): Item[] {
  return readFileSync(file, 'utf8')
    .split('\n')
    .flatMap((line, at) => {
      try {
        return line.trim() === '' ? [] : [schema.parse(JSON.parse(line))];
      } catch (error) {
        const fault = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
        throw new OpsError(`${file}, line ${at + 1}: ${fault}`, { code: 'line_invalid' });
      }
    });
}

/** A turn that the rules leave stays unanswered for the turns after it, so that no prompt depends on a reply. */
function converse(
  turns: Message[],
  conversation: string,
  clock: Pick<Request, 'asOf' | 'timezone'>,
  replies: Map<string, string>,
): Result[] {
  const history: Turn[] = [];
  return turns.map((message, at): Result => {
    const { text } = message;
    const id = turns.length > 1 ? `${conversation}.${at + 1}` : conversation;
    const asker = { id: 'key:eval', person: 'eval', sources: ['*'], memberships: [] };
    const language = detectLanguage(text) ?? 'en';
    const request: Request = {
      id,
      ...clock,
      asker,
      origin: { surface: 'http' },
      conversation,
      language,
      input: { text },
      signature: '',
    };
    const { classified, needsModel } = applyRules(matcher, { request, history: [...history] });
    const { recipe, form } = classified;
    history.push({
      id,
      text,
      recipe,
      form: form ?? (recipe && presets.get(recipe.name)?.(recipe.params)),
      sources: [],
    });
    if (!needsModel) return { id, ...message, outcome: recipe || form ? 'rules' : 'no_call' };

    // The key is fixed so that both modes issue the same tokens.
    const tokenizer = createTokenizer(Buffer.alloc(32), conversation);
    const call = formCallFor(classified, previousTurn(classified, matcher, catalogs));
    const { system, user } = call.prompt(policy, tokenizer);
    const prompt = { system: tokenizer.removeCredentials(system), user: tokenizer.tokenize(user) };
    const reply = replies.get(id);
    const verdict = reply === undefined ? undefined : call.read(reply, tokenizer);
    return { id, ...message, outcome: reply === undefined ? 'no_reply' : outcomeOf(verdict), prompt, verdict };
  });
}

function outcomeOf(verdict: Verdict | undefined): Outcome {
  if (!verdict) return 'unreadable';
  if (verdict.form) return 'accepted';
  return verdict.rejection ? 'rejected' : 'no_form';
}

function inWords(form: Form): string {
  const subject = subjectsOf(catalogs).find(({ name }) => name === form.of);
  return subject ? sayForm(form, subject, 'en') : form.of;
}

function report(results: Result[]): void {
  for (const { id, text, meaning, outcome, verdict } of results) {
    const { intent, form, rejection } = verdict ?? {};
    if (outcome !== 'rules')
      console.log(JSON.stringify({ id, outcome, text, meaning, intent, reading: form && inWords(form), rejection }));
  }
  const totals = (some: Result[]): object =>
    Object.fromEntries(
      Object.entries(Object.groupBy(some, ({ outcome }) => outcome)).map(([name, { length }]) => [name, length]),
    );
  const lookups = results.filter(({ intent, needs }) => intent === 'read' && needs === 'lookup');
  console.log(JSON.stringify({ all: totals(results), lookups: totals(lookups) }));
}

function main(): void {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      now: { type: 'string', default: new Date().toISOString() },
      timezone: { type: 'string', default: 'UTC' },
    },
  });
  const [mode, messages, repliesFile] = positionals;
  const isClock = isTimezone(values.timezone) && !Number.isNaN(Date.parse(values.now));
  if (!messages || !isClock || mode !== (repliesFile ? 'check' : 'dump')) throw new OpsError(USAGE, { code: 'usage' });

  const clock = { asOf: new Date(values.now).toISOString(), timezone: values.timezone };
  const replies = new Map((repliesFile ? readLines(repliesFile, Reply) : []).map(({ id, reply }) => [id, reply]));
  const results = readLines(messages, Line).flatMap(({ turns }, at) => converse(turns, String(at + 1), clock, replies));
  if (mode === 'check') return report(results);
  for (const { id, prompt } of results) if (prompt) console.log(JSON.stringify({ id, ...prompt }));
}

try {
  main();
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
