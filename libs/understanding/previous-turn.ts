// Works out what a message in a conversation can build on.
import { HELP, type Form, type Received, type Scope, type Turn } from '#libs/messages';
import type { Matcher } from './matcher.ts';
import type { SourceWords } from './phrasing/phrasing.ts';
import type { PreviousTurn } from './recipes/follow-ups.ts';

/** Returns the last question's recipe or form, and else what the thread has been about. */
export function previousTurn(
  { history, context }: Pick<Received, 'history' | 'context'>,
  matcher: Matcher,
  sources: SourceWords[],
): PreviousTurn | undefined {
  // A "thanks" between two questions does not end the first.
  const questions = history.filter(
    ({ text, recipe, form }) => form ?? (recipe && recipe.name !== HELP.name) ?? !matcher(text).courtesy,
  );
  if (questions.length === 0 && !context) return undefined;
  const { recipe, rows, offered, text } = questions.at(-1) ?? {};
  const [form, ...earlier] = questions.map((turn) => turn.form && withoutFresh(turn.form)).toReversed();
  const places = questions.map((turn) => turn.form?.scope).findLast((scope) => Array.isArray(scope));
  return {
    ...(recipe ?? threadSoFar(questions, context, matcher, sources)),
    text,
    form,
    rows,
    earlier,
    offered,
    places,
    ...lastOrder(questions, matcher, sources),
  };
}

/** An order can be corrected this many times in a row. */
const MAX_EDITS = 4;

/** A turn does not keep its change, so the last message is read again, after the turns that it may have built on. */
function lastOrder(turns: Turn[], matcher: Matcher, sources: SourceWords[]): Pick<PreviousTurn, 'order' | 'isSettled'> {
  const last = turns.at(-1);
  if (!last || last.form || last.code) return {};
  const before = previousTurn({ history: turns.slice(-MAX_EDITS - 1, -1) }, matcher, sources);
  const { order } = matcher(last.text, before);
  return order ? { order, isSettled: last.isSettled } : {};
}

/** "Fresh" holds for one answer, and not for its follow-ups. */
const withoutFresh = ({ fresh: _fresh, ...form }: Form): Form => form;

/** With no recipe to build on, the thread still has the last zone that was named, and its topics. */
function threadSoFar(
  history: Turn[],
  context: string | undefined,
  matcher: Matcher,
  sources: SourceWords[],
): PreviousTurn {
  const turns = history.map(({ text, recipe }) => ({ ...matcher(text), recipe }));
  const scopes = [
    matcher(context ?? '').scope,
    ...turns.flatMap(({ recipe, scope }) => [scope, scopeInParams(sources, recipe)]),
  ];
  const params = Object.fromEntries(scopes.flatMap((scope) => Object.entries(scope ?? {})));
  const intent = turns.at(-1)?.intent;
  if (intent === undefined || intent === 'other') return { params };
  if (intent !== 'read' && intent !== 'unsure') return { params, isOrder: true };
  // A follow-up such as "only Korea" has no topic, so look back to the last question that had one.
  return { params, topics: turns.findLast(({ topics }) => topics.length > 0)?.topics ?? [] };
}

/** Returns those of a recipe's parameters that say where to look, such as its zone. */
export function scopeInParams(
  sources: SourceWords[],
  { params }: Pick<PreviousTurn, 'params'> = { params: {} },
): Scope {
  const names = sources.flatMap(({ phrasing }) => Object.keys(phrasing.scope ?? {}));
  return Object.fromEntries(names.flatMap((name) => (typeof params[name] === 'string' ? [[name, params[name]]] : [])));
}
