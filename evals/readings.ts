// Prints what the rules make of each message or conversation in the given files, beside what its author meant, so that
// a reader can judge them. A message has `text` and `meaning`, and a conversation has `turns` of them.
import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { sayForm } from '#libs/forms';
import type { Turn } from '#libs/messages';
import { catalogs } from '#libs/sources';
import { subjectsOf } from '#libs/sources/kit';
import { createCommandMatcher, createMatcher, previousTurn } from '#libs/understanding';
import { allCommands } from '../services/ingest/operator.ts';
import { madeUpRows } from './made-up-rows.ts';

const Message = z.object({
  text: z.string(),
  meaning: z.string(),
  intent: z.string().optional(),
  needs: z.string().optional(),
});
const Line = z.union([z.object({ turns: z.array(Message) }), Message.transform((message) => ({ turns: [message] }))]);

const matcher = createMatcher(catalogs);
const matchCommand = createCommandMatcher(allCommands(catalogs).filter(({ isTentative }) => !isTentative));
const subjects = subjectsOf(catalogs);
const presets = new Map(catalogs.flatMap((catalog) => Object.entries(catalog.presets ?? {})));

for (const line of process.argv.slice(2).flatMap((file) => readFileSync(file, 'utf8').trim().split('\n'))) {
  const history: Turn[] = [];
  for (const { text, meaning, intent = 'read', needs = 'lookup' } of Line.parse(JSON.parse(line)).turns) {
    const earlier = history.map((turn) => turn.text);
    const print = (reading: string | undefined): void =>
      console.log(JSON.stringify({ earlier, text, intent, needs, meaning, reading: reading ?? null }));
    // Ingest runs a command itself, and the next message still follows the last question.
    const command = matchCommand(text)?.command.name;
    if (command) {
      print(command);
      continue;
    }
    const match = matcher(text, previousTurn({ history }, matcher, catalogs));
    const { recipe } = match;
    const form = match.form ?? (recipe && presets.get(recipe.name)?.(recipe.params));
    const subject = subjects.find(({ name }) => name === form?.of);
    print(form && subject ? sayForm(form, subject, 'en') : recipe && `${recipe.name} ${JSON.stringify(recipe.params)}`);
    history.push({ id: '', text, recipe, form, rows: form && subject && madeUpRows(form, subject), sources: [] });
  }
}
