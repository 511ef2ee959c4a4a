// Generates the requests of a run from its seed. Every write carries a mark, such as `c12s0` for step 0 of change 12.
// The checks follow a write by its mark through cards, API calls and audit events.
import type { Account, Zone } from '#demo';
import { between, pick, seededRandom, weighted, type Random } from '../../../demo/synthetic/random.ts';
import type { Input } from './api.ts';

/** The zones before this one are the demo's special cases. */
const FIRST_PLAIN_ZONE = 5;
/** Changes go to this many zones. Questions are about the others, so that their right answers never change. */
const CHANGED_ZONES = 40;

/** One change in this many has a rival: a second change of the same record. */
const RIVAL_EVERY = 8;

const SCENARIO_NAME = /\b[qc]\d+\b/;
const MARKS = /\bc\d+s\d+\b/g;

/** What the approver does about each card. */
const CLICKS = {
  approve: ['approve'],
  'double-click': ['approve', 'approve'],
  contest: ['approve', 'reject'],
  reject: ['reject'],
  ignore: [],
} as const;
const CLICK_WEIGHTS = weighted([4, 'approve'], [3, 'double-click'], [1, 'contest'], [1, 'reject'], [1, 'ignore']);

/** One request, with how its approver will act and what the right result is. */
export interface Scenario {
  /** `q12` for a question and `c12` for a change. */
  name: string;
  surface: 'slack' | 'http';
  input: Input;
  /** What the scripted model writes for it. */
  program?: string;
  /** For a question: what a right answer says, from the account itself. */
  answer?: string;
  /** For a change: the writes of each card, by the mark that each carries, such as `c12s0`. */
  rounds: string[][];
  /** The buttons that are clicked on each card, all at once. */
  clicks: readonly ('approve' | 'reject')[];
  /** The other change of the same record. Both get their cards first, and are then approved at once. */
  rival?: string;
}

export const isChange = ({ rounds }: Scenario): boolean => rounds.length > 0;
export const marksIn = (value: unknown): string[] => [...new Set(JSON.stringify(value ?? null).match(MARKS))];
export const findScenarioName = (text: string): string | undefined => SCENARIO_NAME.exec(text)?.[0];

/** The same seed gives the same scenarios in the same order, the changes spread evenly among the questions. */
export function generateScenarios(seed: number, questions: number, changes: number, { zones }: Account): Scenario[] {
  const plain = zones.slice(FIRST_PLAIN_ZONE).filter(({ status }) => status === 'active');
  const [changed, asked] = [plain.slice(0, CHANGED_ZONES), plain.slice(CHANGED_ZONES)];
  const share = changes / (questions + changes);

  const records = changed.flatMap((zone) => zone.records.map(({ id }) => `/zones/${zone.id}/dns_records/${id}`));

  return Array.from({ length: questions + changes }, (_, index) => {
    // The label is part of the seed: another word would give every seed other requests.
    const random = seededRandom(seed, 'errand', index);
    const surface = pick(random, ['slack', 'http'] as const);
    const number = Math.round((index + 1) * share);
    if (number === Math.round(index * share)) return [question(`q${index}`, surface, pick(random, asked), random)];
    const record = number % RIVAL_EVERY === 0 ? records.pop() : undefined;
    return record
      ? rivals(`c${index}`, `c${questions + changes + index}`, record)
      : [change(`c${index}`, surface, pick(random, changed), random)];
  }).flat();
}

function rivals(one: string, other: string, path: string): Scenario[] {
  const edit = (name: string, rival: string): Scenario => ({
    name,
    rival,
    surface: 'http',
    input: { code: `await cloudflare.request({ method: 'PATCH', path: '${path}', body: { comment: '${name}s0' } });` },
    rounds: [[`${name}s0`]],
    clicks: CLICKS.approve,
  });
  return [edit(one, other), edit(other, one)];
}

function question(name: string, surface: Scenario['surface'], zone: Zone, random: Random): Scenario {
  const count = zone.records.length;
  const program = `const records = await cloudflare.list('/zones/${zone.id}/dns_records');
return { headline: '${name} finds ' + records.filter(({ proxied }) => !proxied).length + ' unproxied.' };`;
  const answer = `${name} finds ${zone.records.filter(({ proxied }) => !proxied).length} unproxied.`;
  const byModel = {
    input: { text: `which DNS records of ${zone.name} are not proxied, for ${name}?` },
    program,
    answer,
  };

  const forms = weighted<Pick<Scenario, 'input' | 'program' | 'answer'>>(
    [
      3,
      { input: { text: `how many DNS records are in ${zone.name}` }, answer: `${zone.name} has ${count} DNS records` },
    ],
    [2, { input: { text: `${zone.name} DNS 레코드 몇 개야?` }, answer: `${zone.name}의 DNS 레코드는 ${count}개` }],
    [1, byModel],
    // The rules cannot classify this one, so the classifier asks the model too.
    [1, { ...byModel, input: { text: `frobnicate the wibble of ${name}` } }],
    [surface === 'http' ? 3 : 0, { input: { code: program }, answer }],
  );
  return { name, surface, rounds: [], clicks: [], ...pick(random, forms) };
}

function change(name: string, surface: Scenario['surface'], zone: Zone, random: Random): Scenario {
  const marks = Array.from({ length: between(random, 2, 4) }, (_, step) => `${name}s${step}`);
  const [first = '', ...rest] = marks;
  const path = `/zones/${zone.id}/dns_records`;
  const add = (mark: string): string =>
    `await cloudflare.request({ method: 'POST', path: '${path}', body: { type: 'A', name: '${mark}.${zone.name}', content: '192.0.2.1' } });`;
  const programmed = (lines: string[]): Pick<Scenario, 'input' | 'program'> => {
    const program = [...lines, `return { headline: 'Done with ${name}.' };`].join('\n');
    const byModel = surface === 'slack' || random() < 0.3;
    return byModel
      ? { input: { text: `add the DNS records of ${name} to ${zone.name}` }, program }
      : { input: { code: program } };
  };

  const forms: Pick<Scenario, 'input' | 'program' | 'rounds'>[] = [
    // A purge cannot be confirmed by reading, and Cloudflare would accept it twice.
    { input: { text: `purge https://${zone.name}/${first}.txt` }, rounds: [[first]] },
    { input: { text: `add an A record ${first}.${zone.name} pointing to 192.0.2.1` }, rounds: [[first]] },
    { ...programmed(marks.map(add)), rounds: [marks] },
    // Reading what it has just planned to write makes a program wait for a second card.
    { ...programmed([add(first), `await cloudflare.list('${path}');`, ...rest.map(add)]), rounds: [[first], rest] },
  ];
  return { name, surface, clicks: CLICKS[pick(random, CLICK_WEIGHTS)], ...pick(random, forms) };
}
