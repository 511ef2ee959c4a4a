// Compares a description with the steps that stand. A step fits exactly if its card explains every word. Otherwise
// the asker is shown the nearest steps, and chooses.
import { BlockList, isIPv6 } from 'node:net';
import type { ChangeKind } from '#libs/sources/kit';
import {
  findLiterals,
  saysNothing,
  wordPattern,
  type Description,
  type Literal,
  type Mention,
} from '#libs/understanding';
import type { StandingStep } from '../../results/standing.ts';

export interface Fits<Step> {
  exact: Step[];
  /** The steps of the right kind, with the right values. */
  related: Step[];
  /** Those of them that explain the most words. */
  nearest: Step[];
}

type Named = Pick<Mention<ChangeKind>, 'values' | 'kinds'>;

const WORD = /[가-힣]+|[a-z\d][\w-]*/g;

export function findFits<Step extends StandingStep>(
  { main, aside, isQualified }: Description<ChangeKind>,
  steps: Step[],
): Fits<Step> {
  // A reason may say what the order leaves out: "192.0.2.1 is a customer, unblock them".
  const values = [
    ...main.values,
    ...aside.values.filter(({ shape }) => !main.values.some((own) => own.shape === shape)),
  ];
  const kinds = main.kinds.length > 0 ? main.kinds : aside.kinds;
  const isIdle = memoized(saysNothing);

  const within = steps.filter((step) => hasNamed(step, { values, kinds }, isWithin));
  // What the reason names may be beside the point, unless the order itself names nothing.
  const standsAlone = main.values.length > 0 || !isIdle(main.rest);
  const related = within.length === 0 && standsAlone ? steps.filter((step) => hasNamed(step, main, isWithin)) : within;
  const scored = related.map((step) => ({ step, ...explain(main.rest, step, isIdle) }));
  const exact = scored
    .filter(({ step, left }) => isIdle(left) && hasNamed(step, { values, kinds }, isSame))
    .map(({ step }) => step);

  // The reason's other words may tell which is meant: "unblock, just China", "the curl block is wrong, lift it".
  const mayDescribe =
    !standsAlone && main.kinds.length === 0 && kinds.length > 0 && values.every(({ shape }) => shape === 'host');
  const isBeside = (step: StandingStep): boolean =>
    mayDescribe ? isIdle(aside.rest) : exact.length === 1 || explain(aside.rest, step, isIdle).told === 0;
  const isSure =
    !isQualified &&
    [...main.values, ...aside.values].every((value) => exact.some((step) => isSame(value, step))) &&
    exact.every(isBeside);
  if (exact.length > 0) return { exact: isSure ? exact : [], related, nearest: exact };
  const most = scored.reduce((best, { told }) => Math.max(best, told), 0);
  return { exact, related, nearest: scored.filter(({ told }) => told === most).map(({ step }) => step) };
}

/** Whether the step is of every kind that is named, and has one of the values of each shape. */
export function hasNamed(step: StandingStep, { values, kinds }: Named, has = isSame): boolean {
  const byShape = Map.groupBy(values, ({ shape }) => shape).values();
  return (
    byShape.every((choices) => choices.some((value) => has(value, step))) && kinds.every((kind) => isOfKind(step, kind))
  );
}

/** A step whose action has no time limit can be of any kind that its card speaks of: a custom rule may be a block. */
function isOfKind(step: StandingStep, kind: ChangeKind): boolean {
  return kind.actions.includes(step.action) || (step.endsAt === undefined && wordPattern(kind).test(cardText(step)));
}

const cardText = ({ title, after }: StandingStep): string => `${title.en} ${title.ko} ${JSON.stringify(after) ?? ''}`;

const normal = (value: string): string => value.toLowerCase().replace(/(?<=.)(?:\/32|\/128|\/?\*|\/)$/, '');

function valuesOf(step: StandingStep): Literal[] {
  const text = cardText(step).replaceAll(/["“”\\]/g, ' ');
  return findLiterals(text).flatMap(({ literals }) => literals);
}

function isSame({ shape, value, isQuoted }: Literal, step: StandingStep): boolean {
  if (value === step.zone) return true;
  if (!cardText(step).toLowerCase().includes(normal(value))) return false;
  return (isQuoted && shape === 'name') || valuesOf(step).some((own) => normal(own.value) === normal(value));
}

/** Also true of a host of the step's zone, and of an address in its range. */
function isWithin(literal: Literal, step: StandingStep): boolean {
  const { shape, value } = literal;
  if (isSame(literal, step)) return true;
  if (shape === 'host') return step.endsAt !== undefined && value.endsWith(`.${step.zone}`);
  return (
    shape === 'ip' &&
    step.endsAt !== undefined &&
    valuesOf(step).some((own) => own.shape === 'ip' && covers(own.value, value))
  );
}

function covers(range: string, inner: string): boolean {
  const [[base = '', bits], [address = '']] = [range.split('/'), inner.split('/')];
  const [family, width] = isIPv6(base) ? (['ipv6', 128] as const) : (['ipv4', 32] as const);
  const list = new BlockList();
  list.addSubnet(base, Math.min(Number(bits ?? width), width), family);
  return list.check(address, isIPv6(address) ? 'ipv6' : 'ipv4');
}

/**
 * Takes the words of the step's card out of a text. Returns what is `left`, and how many of those words `told` the step
 * from others. Korean joins its words, so a card's Korean word counts inside a longer one too.
 */
function explain(text: string, step: StandingStep, isIdle: (text: string) => boolean): { left: string; told: number } {
  // "AS64500" is also said as a bare number.
  const shown = new Set(
    cardText(step)
      .toLowerCase()
      .replaceAll(/\bas(?=\d)/g, '')
      .match(WORD),
  );
  const korean = [...shown].filter((word) => /^[가-힣]{2}/.test(word)).sort((a, b) => b.length - a.length);
  let told = 0;
  function takeOut(word: string): string {
    if (!isIdle(word)) told += 1;
    return ' ';
  }
  const left = text.replace(WORD, (word) =>
    shown.has(word) ? takeOut(word) : korean.reduce((rest, part) => rest.replace(part, takeOut), word),
  );
  return { left, told };
}

function memoized(judge: (text: string) => boolean): (text: string) => boolean {
  const known = new Map<string, boolean>();
  return (text) => known.get(text) ?? known.set(text, judge(text)).get(text) ?? false;
}
