// Prints what the rules make of each message or conversation in the given files, beside what its author meant, so that
// a reader can judge them. A message has `text` and `meaning`, and a conversation has `turns` of them.
import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { sayForm } from '#libs/forms';
import type { Form, Turn } from '#libs/messages';
import { catalogs } from '#libs/sources';
import { subjectsOf } from '#libs/sources/kit';
import { createMatcher, previousTurn } from '#libs/understanding';

const Message = z.object({
  text: z.string(),
  meaning: z.string(),
  intent: z.string().optional(),
  needs: z.string().optional(),
});
const Line = z.union([z.object({ turns: z.array(Message) }), Message.transform((message) => ({ turns: [message] }))]);

const matcher = createMatcher(catalogs);
const subjects = subjectsOf(catalogs);
const presets = new Map(catalogs.flatMap((catalog) => Object.entries(catalog.presets ?? {})));

function inWords(form: Form): string {
  const subject = subjects.find(({ name }) => name === form.of);
  return subject ? sayForm(form, subject, 'en') : form.of;
}

for (const line of process.argv.slice(2).flatMap((file) => readFileSync(file, 'utf8').trim().split('\n'))) {
  const history: Turn[] = [];
  for (const { text, meaning, intent = 'read', needs = 'lookup' } of Line.parse(JSON.parse(line)).turns) {
    const match = matcher(text, previousTurn({ history }, matcher, catalogs));
    const { recipe } = match;
    const form = match.form ?? (recipe && presets.get(recipe.name)?.(recipe.params));
    const reading = form ? inWords(form) : recipe && `${recipe.name} ${JSON.stringify(recipe.params)}`;
    const earlier = history.map((turn) => turn.text);
    console.log(JSON.stringify({ earlier, text, intent, needs, meaning, reading: reading ?? null }));
    history.push({ id: '', text, recipe, form, sources: [] });
  }
}
