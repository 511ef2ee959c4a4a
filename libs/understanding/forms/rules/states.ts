// Reads whether a field is on or off ("Brotli enabled"), and whether it has a value at all ("without a comment").
import type { Field } from '#libs/forms';
import { canBe, hintsOf, isOptional, type Sense, type Term } from '../grammar/sense.ts';
import { rule, type Rule, type Site } from './rewrite.ts';
import { asCondition, presenceCondition, stateCondition } from './values.ts';

function state({ subject }: Site, name: string, isOn: boolean): Sense | undefined {
  return asCondition(stateCondition(subject, name, isOn));
}

/** Everything has a zone, so "no zone" is never about a missing value. */
function presence({ subject }: Site, name: string, isPresent: boolean): Sense | undefined {
  return name === subject.scope ? undefined : asCondition(presenceCondition(subject, name, isPresent));
}

/** Everything has a status or a type, so "with status" asks for a column. */
function isAlwaysSet(field: Field | undefined): boolean {
  return field?.values !== undefined && /^(?:status|type|kind|plan|action)\b/.test(field.en);
}

/** Whether "on" would be a preposition before the term: "on example.com", "on all zones". */
function isPlace(term: Term | undefined): boolean {
  const isEverywhere = canBe(term, 'parts') && /^(?:all|every|each)$/i.test(term?.typed ?? '');
  return (canBe(term, 'literal') || isEverywhere) && !term?.leads.includes('place');
}

export const STATE_RULES: Rule[] = [
  // "TLS 1.3 = off".
  rule(['field', 'test', 'state'], ([{ name }, { op }, { isOn }], site) => op === 'is' && state(site, name, isOn)),
  // "Brotli is not on", but not "Brotli on example.com".
  rule(['field', 'not?', 'state'], ([{ name }, not, { isOn }], site) => {
    const isPreposition = site.matched[2]?.typed.toLowerCase() === 'on' && !not && isPlace(site.after[0]);
    return !isPreposition && state(site, name, not ? !isOn : isOn);
  }),
  // "Disabled DNSSEC".
  rule(
    ['state', 'field'],
    ([{ isOn }, { name }], site) => !canBe(site.matched[0], 'filler') && state(site, name, isOn),
  ),

  // "코멘트 없는" (with no comment). "DMARC 없어?" (is there no DMARC?) only asks whether there is one.
  rule(['field', 'noneAfter'], ([{ name }], site) => {
    const onlyAsks = canBe(site.matched[1], 'filler') && site.hints.has('question');
    return site.subject.kind === 'resource' && !onlyAsks && presence(site, name, false);
  }),
  // "No comment or tag" is no comment and no tag.
  rule(['none', 'field', 'or', 'field'], ([none, first, , second]) => [none, first, none, second]),
  rule(['none', 'field'], ([, { name }], site) => presence(site, name, false)),
  // "리퍼러 없는 요청" (requests with no referrer).
  rule(['field', 'noneAfter'], ([{ name }], site) => !canBe(site.matched[1], 'filler') && presence(site, name, false)),

  // "Records with a comment". "With their proxy status" asks for a column, and so does "with the TTL" as a follow-up.
  rule(['has', 'field'], ([, { name }], site) => {
    const { subject, before, after, hints, matched } = site;
    const opensMessage = before.length === 0 && matched[0]?.typed.toLowerCase() === 'with';
    const narrows = hints.has('only') || hints.has('which');
    const isColumn =
      (opensMessage && !narrows) ||
      canBe(after[0], 'whether') ||
      matched[1]?.leads.includes('it') ||
      subject.fields[name]?.type === 'time' ||
      isAlwaysSet(subject.fields[name]);
    return subject.kind === 'resource' && !isColumn && presence(site, name, true);
  }),
  // "코멘트 있는" (with a comment). At the end of a question, 있음 (there is) only asks whether there is any.
  rule(['field', 'hasAfter'], ([{ name }], site) => {
    const { subject, after, isSpelledOut, matched } = site;
    const onlyAsks = hintsOf(matched[1]?.senses ?? []).includes('question') || subject.fields[name]?.type === 'time';
    // In "어떤 룰에 걸린" (caught by which rule?), the field is what is asked for.
    if (matched[0]?.leads.at(-1) === 'which') return undefined;
    return (isSpelledOut || !onlyAsks) && !canBe(after[0], 'notAfter') && presence(site, name, true);
  }),

  // "Not proxied", "프록시 안 된".
  rule(['not', 'field'], ([, { name }], site) => state(site, name, false)),
  rule(['field', 'notAfter'], ([{ name }], site) => state(site, name, false)),
  // "Proxy status" asks for the value.
  rule(['field', 'comma?', 'whether'], ([field], { matched, subject }) => {
    const isSecondField = subject.fields[field.name]?.type !== 'flag' && canBe(matched[2], 'field');
    const isListed = matched[1] !== undefined && isOptional(matched[2] ?? matched[1]);
    return !isSecondField && !isListed && { ...field, isAskedFor: true };
  }),
  // In "HTTP/3 and Brotli off", the state belongs to both.
  rule(['field', 'and', 'condition'], ([{ name }, , later], site) => {
    const { field, values, not } = later.condition;
    const isOn = values[0] === 'on' || (values[0] === 'off' && not === true);
    const isState = values.length === 1 && stateCondition(site.subject, field, isOn)?.values[0] === values[0];
    const first = isState && state(site, name, isOn);
    return first && [first, later];
  }),
];
