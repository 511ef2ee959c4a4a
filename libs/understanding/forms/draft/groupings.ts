// Decides which of a question's loose fields are groupings. Some only say whose events are meant.
import type { Dataset } from '#libs/forms';
import { senseOf } from '../grammar/sense.ts';
import { takesShape } from '../subjects/traits.ts';
import { countedTerm, hasLoose, type Draft, type LooseTerm } from './draft.ts';

export function groupedFields(draft: Draft<Dataset>): string[] {
  const terms = draft.loose.filter((term, at) => term.sense.kind === 'field' && !onlyDescribes(term, at, draft));
  const fields = terms.flatMap(({ sense }) => (sense.kind === 'field' ? sense : []));
  // In "TLS versions that clients use" and "what share of clients", the clients are not what is asked for.
  const asksOther = fields.some(({ isWeak }) => !isWeak) || (draft.parts.by ?? draft.parts.share) !== undefined;
  const asksBoth = /\band (?:[a-z]+ )?(?:which|what)\b/i.test(draft.text);
  const isWeakIdle = (asksOther && !asksBoth) || hasLoose(draft, 'share');
  return [...new Set(fields.filter(({ isWeak }) => !(isWeak && isWeakIdle)).map(({ name }) => name))];
}

/** "Blocked requests from Korean IPs" counts requests. "Top Korean IPs" and "which Korean IPs" ask for the addresses. */
function onlyDescribes(term: LooseTerm, at: number, draft: Draft<Dataset>): boolean {
  const { subject, loose, hints, parts, text } = draft;
  const last = loose[at - 1];
  const isRanked = hasLoose(draft, 'top', 'rank', 'list') || parts.top !== undefined || hints.has('which');
  // "Hit ratio for .js files" is one figure.
  const narrowed = senseOf(last, 'condition')?.condition;
  const isOfEnding = narrowed?.op === 'endsWith' && narrowed.field === senseOf(term, 'field')?.name;
  if (isOfEnding && last?.leads.includes('place') && hasLoose(draft, 'measure')) return !isRanked;

  const isAddress = takesShape(subject.fields[senseOf(term, 'field')?.name ?? ''], 'ip');
  if (!isAddress || last?.sense.kind !== 'condition' || term.leads.length > 0) return false;
  const isCounted = loose.some(({ sense }, index) => sense.kind === 'count' && countedTerm(draft, index) === term);
  const isSource = last.leads.includes('from') || new RegExp(`${term.typed} ?(?:인데|에서|로부터|발)`).test(text);
  const hasOtherField = loose.some((other) => other !== term && other.sense.kind === 'field');
  return isSource && !isCounted && (!isRanked || hasOtherField);
}
