import { z } from 'zod';
import type { Answer } from '#libs/answer';
import { messageOf, OpsError } from '#libs/errors';
import type { Gate } from '#libs/gate';
import { Language, type Phrase } from '#libs/language';
import { Pause, type Ending, type HostFunction, type Job } from '#libs/sandbox';
import type { RecipeOutcome, Run } from '#libs/source';
import type { Inquiry, Plan } from './inquiry.ts';
import { Entry, openJournal } from './journal.ts';
import { present } from './present.ts';
import { searchRecipes } from './recipe-search.ts';
import { runRecipe } from './sources.ts';

const MAX_SEARCH_RESULTS = 8;

/** All that fixes a run: the same program always does the same thing. */
export const Program = z.object({
  version: z.literal(1),
  code: z.string(),
  clock: z.object({ asOf: z.string(), timezone: z.string() }),
  language: Language,
  seed: z.string(),
  constants: z.record(z.string(), z.unknown()).optional(),
  journal: z.array(Entry),
});
export type Program = z.infer<typeof Program>;

export interface ProgramRun {
  ending: Ending;
  gate: Gate;
  /** Set when the program asked for writes and did not fail. Its ending then rests on predictions: show none of it. */
  plan: Plan | undefined;
  /** The replay did not ask for all that its journal holds. */
  diverged: boolean;
  /** How to show what the program returned. */
  answerFor: (value: unknown) => Answer;
}

export function newProgram({ request }: Inquiry, code: string): Program {
  const { id, asOf, timezone, language } = request;
  return { version: 1, code, clock: { asOf, timezone }, language, seed: id, journal: [] };
}

/** Runs a program in the sandbox, with the asker's sources behind a gate of its own. */
export async function runProgram(inquiry: Inquiry, program: Program): Promise<ProgramRun> {
  const { request, sandbox, signal } = inquiry;
  const ended = new AbortController();
  const gate = inquiry.openGate({ ...program.clock, signal: ended.signal });
  const outcomes: RecipeOutcome[] = [];
  const globals = await globalsOf(inquiry, gate.run, outcomes);
  const constants = program.constants ?? globals.constants;

  const journal = openJournal(program.journal, gate.isPaused);
  const functions = Object.fromEntries(
    Object.entries(globals.functions).map(([name, call]) => [
      name,
      journal.wrap(name, witnessed(inquiry, gate.run, call)),
    ]),
  );
  const ending = await sandbox.run({ ...program, functions, constants, signal });
  const { entries, steps, diverged } = journal.close();
  ended.abort(new Pause());
  signal.throwIfAborted();

  const wantsWrites = steps.length > 0 && ending.kind !== 'threw' && ending.kind !== 'stopped';
  return {
    ending,
    gate,
    diverged,
    plan: wantsWrites
      ? { steps, program: { ...program, constants, journal: entries }, unfinished: ending.kind === 'paused' }
      : undefined,
    answerFor(value) {
      // A recipe knows best how to show its own data.
      const json = outcomes.length > 0 && JSON.stringify(value);
      return outcomes.find(({ data }) => JSON.stringify(data) === json)?.answer ?? present(value, request);
    },
  };
}

async function globalsOf(
  { sources, granted }: Inquiry,
  run: Run,
  outcomes: RecipeOutcome[],
): Promise<Pick<Job, 'functions' | 'constants'>> {
  const functions: Job['functions'] = {};
  const constants: Job['constants'] = {};
  const searches: ((text: string) => Promise<unknown[]>)[] = [];

  for (const source of sources) {
    const session = source.reader.open(run);
    Object.assign(functions, session.functions);
    for (const { name } of source.catalog.recipes) {
      functions[`recipes.${name}`] = async (params) => {
        const outcome = await runRecipe(session, name, params);
        outcomes.push(outcome);
        return outcome.data;
      };
    }
    if (!granted.includes(source)) continue;
    searches.push(async (text) => (await session.search?.(text)) ?? []);
    Object.assign(constants, await session.constants?.());
  }
  functions.search = async (text) => {
    const found = await Promise.all(searches.map((search) => search(String(text))));
    const recipes = searchRecipes(
      granted.flatMap(({ catalog }) => catalog.recipes),
      String(text),
    );
    return [...recipes, ...found.flat()].slice(0, MAX_SEARCH_RESULTS);
  };
  return { functions, constants };
}

/** A program can catch an error, but it cannot hide it from the reader. */
function witnessed(inquiry: Inquiry, run: Run, call: HostFunction): HostFunction {
  return async (...args) => {
    try {
      const result = await call(...args);
      inquiry.hasRead = true;
      return result;
    } catch (error) {
      run.incomplete(phraseOf(error));
      throw error;
    }
  };
}

function phraseOf(error: unknown): Phrase {
  return error instanceof OpsError ? error.phrase : { en: messageOf(error), ko: messageOf(error) };
}

/** Why a program gave neither a value nor a plan, for the asker. */
export function errorOf(ending: Extract<Ending, { kind: 'threw' | 'stopped' | 'paused' }>): OpsError {
  if (ending.kind === 'stopped') return new OpsError(ending.reason, { code: 'program_limit' });
  if (ending.kind === 'paused') throw new Error('A program paused with nothing planned');
  if (ending.cause instanceof OpsError) return ending.cause;
  return new OpsError(
    { en: `The program failed: ${ending.message}`, ko: `프로그램 실행에 실패했습니다: ${ending.message}` },
    { code: 'program_threw' },
  );
}
