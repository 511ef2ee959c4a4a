// A message can pick one thing of the last answer and ask another subject about it: the expression of the rule that
// blocked most, or who made "the checkout one". It is then read as if the last question had been about just that thing.
import type { Subject } from '#libs/forms';
import type { Condition, Form, Row } from '#libs/messages';
import { senseOf, type Term } from '../grammar/sense.ts';
import { namedOne, rowConditions } from '../rules/rows.ts';
import { fieldFor, isInventory } from '../subjects/traits.ts';
import type { Split } from '../words/terms.ts';
import type { Thread } from './thread.ts';

interface Pick {
  /** The terms that point at the thing. */
  pointer: Term[];
  conditions: Condition[];
  rows: Row[];
}

export function withRowPicked(split: Split, thread: Thread): [Split, Thread] {
  const { form, subject: other } = thread;
  if (!form || !other || other === split.subject) return [split, thread];
  const pick = byPosition(split, form, other, thread.rows) ?? byName(split, other);
  if (!pick) return [split, thread];

  const { pointer, conditions, rows } = pick;
  const isPlace = ({ field }: Condition): boolean => field === (other.scope === 'self' ? other.key : other.scope);
  const kept = (form.where ?? []).filter(({ field }) => !conditions.some((picked) => picked.field === field));
  const where = [...kept, ...conditions.filter((condition) => !isPlace(condition))];
  const scope = conditions.find(isPlace)?.values.map(String) ?? form.scope;
  const terms = split.terms.filter((term) => !pointer.includes(term));
  return [
    { ...split, terms, hints: new Set([...split.hints, 'pronoun']) },
    {
      ...thread,
      form: { ...form, scope, where: where.length > 0 ? where : undefined, by: undefined, top: undefined },
      rows,
    },
  ];
}

function byPosition({ terms }: Split, form: Form, other: Subject, rows: Row[] = []): Pick | undefined {
  const pointer = terms.find((term) => senseOf(term, 'row'));
  const row = rows[(senseOf(pointer, 'row')?.position ?? 0) - 1];
  const conditions = row && rowConditions(row, form, other);
  return pointer && row && conditions && { pointer: [pointer], conditions, rows: [row] };
}

/** A subject that has names of its own reads a name itself. */
function byName({ terms, subject }: Split, other: Subject): Pick | undefined {
  const { key, scope } = other;
  if (key === undefined || !isInventory(other) || scope === undefined || scope === 'self') return undefined;
  const name = terms.find((term) => term.senses.length === 1 && senseOf(term, 'literal')?.shape === 'name');
  const pointer = namedOne(terms) ?? (name && !fieldFor(subject, 'name') ? [name] : undefined);
  const values = senseOf(pointer?.[0], 'literal')?.values ?? [pointer?.[0]?.typed ?? ''];
  return pointer && { pointer, conditions: [{ field: key, op: 'contains', values }], rows: [] };
}
