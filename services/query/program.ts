import type { Answer } from '#libs/answer';
import { messageOf, OpsError } from '#libs/errors';
import type { Gate } from '#libs/gate';
import type { Phrase } from '#libs/language';
import type { Ending, Job } from '#libs/sandbox';
import type { RecipeOutcome, Run } from '#libs/source';
import type { Inquiry } from './inquiry.ts';
import { present } from './present.ts';

const MAX_SEARCH_RESULTS = 8;

export interface ProgramRun {
  ending: Ending;
  gate: Gate;
  /** How to show what the program returned. */
  answerFor: (value: unknown) => Answer;
}

/** Runs a program in the sandbox, with the asker's sources behind a gate of its own. */
export async function runProgram(inquiry: Inquiry, code: string): Promise<ProgramRun> {
  const { request, sandbox, granted, signal } = inquiry;
  const gate = inquiry.openGate();
  const { run } = gate;
  const functions: Job['functions'] = {};
  const constants: Job['constants'] = {};
  const outcomes: RecipeOutcome[] = [];
  const searches: ((text: string) => Promise<unknown[]>)[] = [];

  for (const source of inquiry.sources) {
    const session = source.reader.open(run);
    for (const [name, call] of Object.entries(session.functions)) functions[name] = call;
    for (const { name } of source.catalog.recipes) {
      functions[`recipes.${name}`] = async (params) => {
        const outcome = await session.runRecipe(name, params);
        outcomes.push(outcome);
        return outcome.data;
      };
    }
    if (!granted.includes(source)) continue;
    searches.push((text) => session.search(text));
    Object.assign(constants, await session.constants());
  }
  functions.search = async (text) => {
    const found = await Promise.all(searches.map((search) => search(String(text))));
    return found.flat().slice(0, MAX_SEARCH_RESULTS);
  };

  const ending = await sandbox.run({
    code,
    clock: { asOf: request.asOf, timezone: request.timezone },
    language: request.language,
    seed: request.id,
    functions: Object.fromEntries(
      Object.entries(functions).map(([name, call]) => [name, witnessed(inquiry, run, call)]),
    ),
    constants,
    signal,
  });
  signal.throwIfAborted();

  return {
    ending,
    gate,
    answerFor(value) {
      // A recipe knows best how to show its own data.
      const json = outcomes.length > 0 && JSON.stringify(value);
      return outcomes.find(({ data }) => JSON.stringify(data) === json)?.answer ?? present(value, request);
    },
  };
}

/** A program can catch an error, but it cannot hide it from the reader. */
function witnessed(inquiry: Inquiry, run: Run, call: Job['functions'][string]): Job['functions'][string] {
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

/** Why a program gave no value, for the asker. */
export function errorOf(ending: Extract<Ending, { kind: 'threw' | 'stopped' | 'paused' }>): OpsError {
  if (ending.kind === 'stopped') return new OpsError(ending.reason, { code: 'program_limit' });
  if (ending.kind === 'paused') throw new Error('A program paused with nothing planned');
  if (ending.cause instanceof OpsError) return ending.cause;
  return new OpsError(
    { en: `The program failed: ${ending.message}`, ko: `프로그램 실행에 실패했습니다: ${ending.message}` },
    { code: 'program_threw' },
  );
}
