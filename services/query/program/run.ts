import { z } from 'zod';
import { Language } from '#libs/base';
import type { Gate } from '#libs/gate';
import type { Answer, Step } from '#libs/messages';
import { Pause, type ProgramResult, type HostFunction, type Sandbox } from '#libs/sandbox';
import type { GuideDeps } from '../briefing/guide.ts';
import { gateFor, type RequestContext } from '../context/context.ts';
import { codeWithPeople, requireNoPeople } from '../context/people.ts';
import { answerFor, buildGlobals, recorded } from './globals.ts';
import { JournalEntry, openJournal } from './journal.ts';
import { runTeamRecipe } from './team-recipes.ts';

/** A program's code and every other input of its run, so that a replay after an approval behaves the same way. */
export const Program = z.object({
  version: z.literal([1, 2]),
  code: z.string(),
  clock: z.object({ asOf: z.string(), timezone: z.string() }),
  language: Language,
  seed: z.string(),
  constants: z.record(z.string(), z.unknown()).optional(),
  journal: z.array(JournalEntry),
  /**
   * The names and addresses in the journal. They are stored because a replay does not fetch them again. This field was
   * added in version 2.
   */
  people: z.array(z.tuple([z.enum(['NAME', 'ADDRESS']), z.string()])).default([]),
});
export type Program = z.infer<typeof Program>;

/** Writes for a person to approve, and the program to continue once they are applied. */
export interface PlannedWrites {
  steps: Step[];
  program?: Program;
  unfinished: boolean;
}

export interface ProgramDeps extends GuideDeps {
  sandbox: Sandbox;
}

export interface ProgramRun {
  result: ProgramResult;
  gate: Gate;
  /**
   * Set when the program asked for writes and did not fail. The program's value is then based on predicted results, and
   * must never be shown.
   */
  plan: PlannedWrites | undefined;
  /** True if a replay did not repeat all the calls in its journal. */
  diverged: boolean;
  /** Turns the program's value into an answer. */
  answerFor: (value: unknown) => Answer;
}

export async function newProgram(
  { request, people, concealer }: Pick<RequestContext, 'request' | 'people' | 'concealer'>,
  written: string,
): Promise<Program> {
  const { id, asOf, timezone, language } = request;
  const code = await codeWithPeople(people, concealer, written);
  return { version: 2, code, clock: { asOf, timezone }, language, seed: id, journal: [], people: [] };
}

/** Runs a program in the sandbox, with the asker's sources behind a gate of its own. */
export async function runProgram(deps: ProgramDeps, context: RequestContext, program: Program): Promise<ProgramRun> {
  const { sandbox, recipeStore } = deps;
  const { request, people, recorder, signal } = context;
  for (const [kind, value] of program.people) people.add(kind, value);
  const ended = new AbortController();
  const gate = gateFor(context, { ...program.clock, signal: ended.signal });
  const globals = await buildGlobals(deps, context, gate.run);
  const constants = program.constants ?? globals.constants;
  const team = (await recipeStore.recipes()).map((recipe): [string, HostFunction] => [
    `recipes.${recipe.name}`,
    recorded(recorder, gate.run, (params) => runTeamRecipe(sandbox, request, recipe, params, globals, gate.run.signal)),
  ]);

  const journal = openJournal(program.journal, gate.isPaused);
  const functions = Object.fromEntries(
    [...Object.entries(globals.functions), ...team].map(([name, call]) => [name, journal.wrap(name, call)]),
  );
  const result = await sandbox.run({ ...program, person: request.asker.person, functions, constants, signal });
  const { entries, steps, diverged } = journal.close();
  ended.abort(new Pause());
  signal.throwIfAborted();

  const wantsWrites = steps.length > 0 && result.kind !== 'threw' && result.kind !== 'stopped';
  if (wantsWrites) requireNoPeople(people, steps);
  return {
    result,
    gate,
    diverged,
    plan: wantsWrites
      ? {
          steps,
          program: { ...program, version: 2, constants, journal: entries, people: people.entries() },
          unfinished: result.kind === 'paused',
        }
      : undefined,
    answerFor: (value) => answerFor(value, globals, request),
  };
}
