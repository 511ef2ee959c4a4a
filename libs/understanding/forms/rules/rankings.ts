// Reads how many to show, what to rank them by, and which condition a share is of.
import { z } from 'zod';
import { Form } from '#libs/messages';
import { hintsOf, isOptional, senseOf, type Sense, type SenseOf, type Term } from '../grammar/sense.ts';
import { parts } from './groupings.ts';
import { rule, type Rule } from './rewrite.ts';

/** "Top 404" is about the status. "Top 500" may be either, so nothing claims the number and the rules give up. */
function limit({ values: [top = 0, ...others], unit }: SenseOf<'number'>, term: Term | undefined): Sense | undefined {
  const isStatus = senseOf(term, 'literal') !== undefined;
  return Number.isInteger(top) && others.length === 0 && unit === undefined && !isStatus ? parts({ top }) : undefined;
}

function beside(sense: Sense | undefined, other: Sense): Sense[] | undefined {
  return sense && [sense, other];
}

/** A limit, a threshold or the length of a period, as it stands in a part's JSON. */
const NUMBER = /(?<=^|\[|(?:last|next) )\d+(?:\.\d+)?(?=$|\]| [a-z])/;

export const LIMIT_RULES: Rule[] = [
  rule(
    ['first', 'number'],
    ([
      ,
      {
        values: [top],
      },
    ]) => parts({ top }),
  ),
  rule(['top|rank', 'number'], ([ranking, number], { matched, after }) => {
    const isRound =
      senseOf(matched[1], 'literal') !== undefined && (number.values[0] ?? 0) % 100 === 0 && number.unit === undefined;
    if (isRound) return [{ kind: 'unknown' }];
    return !after[0]?.senses.some(({ kind }) => kind === 'testAfter') && beside(limit(number, matched[1]), ranking);
  }),
];

export const RANKING_RULES: Rule[] = [
  rule(['rank', 'first'], ([rank]) => rank),
  rule(['number', 'top|rank'], ([number, ranking], { matched }) => beside(limit(number, matched[0]), ranking)),
  rule(['number'], ([number], { matched, after, hints }) => {
    const isCounted = senseOf(after[0], 'field') !== undefined || senseOf(after[0], 'subject') !== undefined;
    // "3개 도메인" (the 3 domains) means particular ones. "도메인 3개" asks for three.
    if (number.isCount ? isCounted : !isCounted) return undefined;
    return (
      (/^\d+(?:개|건|곳|군데|위)$/.test(matched[0]?.typed ?? '') || hints.has('look')) && limit(number, matched[0])
    );
  }),
  // "Make it 60" gives a new value to the one number that the last question had.
  rule(
    ['number'],
    (
      [
        {
          values: [value = 0],
          unit,
        },
      ],
      { previous = {}, terms },
    ) => {
      const { of: _, scope: __, ...earlier }: Partial<Form> = previous;
      const [holder, ...others] = Object.entries(earlier).filter(([, part]) => NUMBER.test(JSON.stringify(part)));
      const [name = '', part] = holder ?? [];
      const isAlone = terms.every((term) => isOptional(term) || senseOf(term, 'number'));
      const pieces = JSON.stringify(part ?? '').split(new RegExp(NUMBER, 'g'));
      const isEditable = isAlone && unit === undefined && others.length === 0 && pieces.length === 2;
      return (
        isEditable &&
        parts(
          Form.omit({ of: true }).safeParse({ [name]: z.json().parse(JSON.parse(pieces.join(String(value)))) }).data ??
            {},
        )
      );
    },
  ),
  rule(['rank', 'measure'], ([rank, measure]) => rank.of !== 'time' && [{ ...rank, by: measure.name }, measure]),
  rule(
    ['measure', 'rank'],
    ([measure, rank]) => rank.of !== 'time' && !rank.by && [measure, { ...rank, by: measure.name }],
  ),
];

export const SHARE_RULES: Rule[] = [
  // In "what share of mobile requests are errors", the later condition is the share. Only "in Korea" and the like narrow.
  rule(['share', 'condition'], ([, shared], { after, matched }) => {
    if (after.some((term) => senseOf(term, 'verb') && hintsOf(term.senses).includes('is'))) return undefined;
    const later = after.filter((term) => senseOf(term, 'condition'));
    return (
      later.every(({ leads }) => leads.includes('place') && !leads.includes('is')) &&
      /^[a-z%]/i.test(matched[0]?.typed ?? '') &&
      shareOf(shared)
    );
  }),
  rule(['condition', 'subject|measure?', 'share'], ([shared, noun], { after }) => {
    const isOfLater = senseOf(after[0], 'condition') !== undefined && after[0]?.leads.includes('is') === true;
    return !isOfLater && [shareOf(shared), ...(noun ? [noun] : [])];
  }),
];

/** The share of two named values, as in "mobile and desktop share", is a split between them. */
export function shareOf({ condition, joined }: SenseOf<'condition'>): Sense {
  return joined !== undefined && joined !== 'or' && !condition.not
    ? parts({ by: [condition.field] })
    : parts({ share: [condition] });
}
