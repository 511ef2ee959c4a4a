import { z } from 'zod';
import { Language } from '#libs/base';
import type { Gate } from '#libs/gate';
import type { Answer, Step } from '#libs/messages';
import { Pause, type ProgramResult, type HostFunction } from '#libs/sandbox';
import { gateFor, type Inquiry } from '../inquiry.ts';
import { codeWithPeople, requireNoPeople } from '../people.ts';
import { answerFor, globalsOf, witnessed } from './globals.ts';
import { Entry, openJournal } from './journal.ts';
import { runTeamRecipe } from './team-recipes.ts';

/** All that fixes a run: the same program always does the same thing. */
export const Program = z.object({
  version: z.literal([1, 2]),
  code: z.string(),
  clock: z.object({ asOf: z.string(), timezone: z.string() }),
  language: Language,
  seed: z.string(),
  constants: z.record(z.string(), z.unknown()).optional(),
  journal: z.array(Entry),
  /** The names and addresses in the journal, which a replay does not read again. Since version 2. */
  people: z.array(z.tuple([z.enum(['NAME', 'ADDRESS']), z.string()])).default([]),
});
export type Program = z.infer<typeof Program>;

/** Writes for a person to decide on, and the program to go on with once they are applied. */
export interface Plan {
  steps: Step[];
  program?: Program;
  unfinished: boolean;
}

export interface ProgramRun {
  ending: ProgramResult;
  gate: Gate;
  /** Set when the program asked for writes and did not fail. Its ending then rests on predictions: show none of it. */
  plan: Plan | undefined;
  /** The replay did not ask for all that its journal holds. */
  diverged: boolean;
  /** How to show what the program returned. */
  answerFor: (value: unknown) => Answer;
}

export async function newProgram({ request, people, concealer }: Inquiry, written: string): Promise<Program> {
  const { id, asOf, timezone, language } = request;
  const code = await codeWithPeople(people, concealer, written);
  return { version: 2, code, clock: { asOf, timezone }, language, seed: id, journal: [], people: [] };
}

/** Runs a program in the sandbox, with the asker's sources behind a gate of its own. */
export async function runProgram(inquiry: Inquiry, program: Program): Promise<ProgramRun> {
  const { request, sandbox, people, signal } = inquiry;
  for (const [kind, value] of program.people) people.add(kind, value);
  const ended = new AbortController();
  const gate = gateFor(inquiry, { ...program.clock, signal: ended.signal });
  const globals = await globalsOf(inquiry, gate.run);
  const constants = program.constants ?? globals.constants;
  const team = (await inquiry.recipeStore.recipes()).map((recipe): [string, HostFunction] => [
    `recipes.${recipe.name}`,
    witnessed(inquiry, gate.run, (params) => runTeamRecipe(inquiry, recipe, params, globals, gate.run.signal)),
  ]);

  const journal = openJournal(program.journal, gate.isPaused);
  const functions = Object.fromEntries(
    [...Object.entries(globals.functions), ...team].map(([name, call]) => [name, journal.wrap(name, call)]),
  );
  const ending = await sandbox.run({ ...program, person: request.asker.person, functions, constants, signal });
  const { entries, steps, diverged } = journal.close();
  ended.abort(new Pause());
  signal.throwIfAborted();

  const wantsWrites = steps.length > 0 && ending.kind !== 'threw' && ending.kind !== 'stopped';
  if (wantsWrites) requireNoPeople(people, steps);
  return {
    ending,
    gate,
    diverged,
    plan: wantsWrites
      ? {
          steps,
          program: { ...program, version: 2, constants, journal: entries, people: people.entries() },
          unfinished: ending.kind === 'paused',
        }
      : undefined,
    answerFor: (value) => answerFor(value, globals, request),
  };
}
