import { deepStrictEqual } from 'node:assert';
import { basename } from 'node:path';
import { domainToASCII } from 'node:url';
import { countTokens } from 'gpt-tokenizer';
import type { Result } from '#libs/replies';
import { catalogs } from '#libs/sources';
import { createMatcher } from '#libs/understanding';
import { js, startScriptedModel } from '#test/scripted-model';
import { grade } from '../../evals/grade.ts';
import { committedSets, readMessages, type Labelled } from '../../evals/matcher-score.ts';
import { isAboutGame, questions } from '../../evals/questions/index.ts';
import { startEvalSystem, type EvalSystem } from '../../evals/system.ts';
import { systemPrompt } from '../../services/query/briefing/briefing.ts';
import { check, rounded } from './measure.ts';

type Model = Awaited<ReturnType<typeof startScriptedModel>>;

interface Cost {
  calls: number;
  tokens: number;
}

/** The rules were tuned on the first. The second was written by a model that had not seen them. */
const SETS = ['everyday.jsonl', 'independent-8.jsonl'];
const CLOUDFLARE = catalogs.filter(({ name }) => name === 'cloudflare');
const match = createMatcher(catalogs);
const READ = '{"intent": "read"}';

/**
 * Model calls and tokens, beside one model call for each question. Tokens are `gpt-tokenizer`'s.
 *
 * Ours are counted from what the product sends to a scripted model, the classifier's calls included. The baseline is
 * counted and not run: the product's own prompt on just the right topic, the question, and the same reply. Both sides
 * are given the shortest right program at the first try.
 */
export async function benchEveryday(): Promise<Record<string, object>> {
  await using stack = new AsyncDisposableStack();
  const model = stack.adopt(await startScriptedModel(), (started) => started.close());
  const system = stack.use(
    await startEvalSystem({ PATH: process.env.PATH, ...model.env }, { defaultZone: 'example.com' }),
  );

  const figures: Record<string, object> = {
    "the eval's Cloudflare questions, rare ones too": await askEval(system, model),
  };
  for (const file of committedSets().filter((path) => SETS.includes(basename(path)))) {
    const everyday = readMessages(file).filter(({ kind }) => kind === 'common');
    addZones(system, everyday);
    const costs = [];
    for (const message of everyday) costs.push(await askLabelled(system, model, message));
    figures[`everyday questions of ${basename(file)}`] = summarize(costs);
  }
  return figures;
}

/**
 * Asks the eval's questions, and checks each answer against the demo's raw data. A follow-up counts as two questions.
 */
async function askEval(system: EvalSystem, model: Model): Promise<object> {
  const costs: [Cost, Cost][] = [];
  for (const question of questions.filter((each) => !isAboutGame(each))) {
    const { id, text, after, solution } = question;
    const reply = js(solution ?? '');
    model.script([reply, reply], READ);
    const { faults, answer } = await grade(question, system);
    check(faults.length === 0, `${id} ${faults.join('; ')}: ${answer}`);

    // The prompt that the product chose, where it sent one. Otherwise the smallest that there is.
    const prompt = (index: number): string => model.written().at(index)?.messages[0]?.content ?? smallestPrompt();
    if (after !== undefined) costs.push([{ calls: 0, tokens: 0 }, oneCall(prompt(-2), after, reply)]);
    costs.push([spent(model, reply), oneCall(prompt(-1), text, reply)]);
  }
  return summarize(costs);
}

/** Asks a labelled message, and checks the answer against a program that calls the recipe named in its label. */
async function askLabelled({ client }: EvalSystem, model: Model, message: Labelled): Promise<[Cost, Cost]> {
  const { text, recipe: name, params } = message;
  const code = `return recipes.${name}(${JSON.stringify(params)});`;
  model.script([js(code)], READ);
  const answer = await client.settle('/requests', { text });
  const ours = spent(model, js(code));
  const [got, expected] = [answer, await client.settle('/requests', { code })].map(comparable);
  // A form's data has a shape of its own, so only its outcome and its window can be compared.
  const ignored = match(text).form && { data: undefined };
  deepStrictEqual({ ...got, ...ignored }, { ...expected, ...ignored }, text);
  // Some messages name a bucket that the demo lacks, and rightly get a question back.
  check(answer.status === 'answered' || answer.status === 'clarify', `"${text}" got: ${answer.text}`);

  const [topic = ''] = CLOUDFLARE.flatMap(({ recipes }) => recipes).find((each) => each.name === name)?.topics ?? [];
  return [ours, oneCall(systemPrompt(CLOUDFLARE, [topic]), text, js(code))];
}

/**
 * The parts of a result that are the same at every asking. Figures for a window that ends now change from second to
 * second, so for those only the length of the window and the names of the fields are kept.
 */
function comparable({ status, data, evidence: { windows } }: Result): object {
  const minutes = windows.map(({ from, to }) => Math.round((Date.parse(to) - Date.parse(from)) / 60_000));
  return { status, minutes, data: windows.length > 0 ? Object.keys(data ?? {}) : data };
}

/** Renames some of the demo's last zones to those that the messages name and the demo lacks. */
function addZones({ cloudflare: { account } }: EvalSystem, messages: Labelled[]): void {
  const named = messages.flatMap(({ params }) => (typeof params?.zone === 'string' ? domainToASCII(params.zone) : []));
  const missing = new Set(named).difference(new Set(account.zones.map(({ name }) => name)));
  const spare = account.zones.filter(({ role, requestsPerHour }) => role === 'ordinary' && requestsPerHour > 0);
  for (const name of missing) Object.assign(spare.pop() ?? {}, { name });
}

function spent({ requests }: Model, reply: string): Cost {
  const texts = requests.flatMap(({ model, messages }) => [
    ...messages.map(({ content }) => content),
    model === 'sorter' ? READ : reply,
  ]);
  return { calls: requests.length, tokens: countAllTokens(texts) };
}

const oneCall = (...texts: string[]): Cost => ({ calls: 1, tokens: countAllTokens(texts) });
const countAllTokens = (texts: string[]): number => texts.reduce((sum, text) => sum + countTokens(text), 0);

function smallestPrompt(): string {
  const topics = CLOUDFLARE.flatMap(({ knowledge }) => Object.keys(knowledge.sheets));
  return topics.map((topic) => systemPrompt(CLOUDFLARE, [topic])).reduce((a, b) => (a.length <= b.length ? a : b));
}

function summarize(costs: [ours: Cost, baseline: Cost][]): object {
  const total = (side: 0 | 1, of: keyof Cost): number => costs.reduce((sum, pair) => sum + pair[side][of], 0);
  return {
    questions: costs.length,
    calls: total(0, 'calls'),
    baselineCalls: total(1, 'calls'),
    callsShare: rounded(total(0, 'calls') / total(1, 'calls')),
    tokens: total(0, 'tokens'),
    baselineTokens: total(1, 'tokens'),
    tokensShare: rounded(total(0, 'tokens') / total(1, 'tokens')),
  };
}
