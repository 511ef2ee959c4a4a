// Fetches the rules that a form is about, reading only the families that it can match.
import pMap from 'p-map';
import type { Phrase } from '#libs/base';
import { label } from '#libs/forms';
import type { Form } from '#libs/messages';
import type { Fetched } from '#libs/sources/kit';
import type { CloudflareApi } from '../../../api.ts';
import { mayMatchHost } from '../../../expressions/condition.ts';
import { findMentions } from '../../../expressions/mentions.ts';
import { readEachZone } from '../../scope.ts';
import { listReader } from '../lists.ts';
import { requiredValues } from '../reading.ts';
import { FAMILIES, FAMILY_NAMES, phaseOf, type FamilyName } from './families.ts';
import type { Mentioning } from '../mentions.ts';
import { joinParts, readAccessRules, readEveryPhase, readPhase, type Reading, type Rule } from './read.ts';

export interface ListedRule extends Rule, Mentioning {
  zone: string;
  /** The addresses that the rule names, with the items of any list that it names. */
  addresses(): Promise<string[]>;
}

/** The estimated calls to read all of a zone's rules: two lists, and a guessed number of rulesets. */
export const CALLS_FOR_EVERY_FAMILY = 5;

/** Other features with the same effect as a family. They keep "no rules" from being read as "it never happens". */
export const ELSEWHERE: Partial<Record<string, Phrase>> = {
  cache: {
    en: 'Page Rules can also affect caching, and are not listed here.',
    ko: '캐시에 영향을 줄 수 있는 페이지 규칙은 포함하지 않았습니다.',
  },
  redirect: {
    en: "Page Rules and the account's Bulk Redirects can also redirect, and are not listed here.",
    ko: '페이지 규칙과 계정의 대량 리다이렉트는 포함하지 않았습니다.',
  },
};

const NOT_LISTED = {
  en: "Page Rules and the account's own rulesets are not listed here.",
  ko: '페이지 규칙과 계정 수준 규칙 세트는 포함하지 않았습니다.',
};
const ONLY_NAMED = {
  en: 'This finds the rules that name the value, whether to match it or to spare it. A rule that does not name it may apply too.',
  ko: '적용 대상이든 예외든 해당 값을 명시한 규칙만 찾았습니다. 값을 명시하지 않은 규칙도 적용될 수 있습니다.',
};
const HOST_RULES = {
  en: 'Rules for the whole zone apply to the host too, and are included.',
  ko: '존 전체에 적용되는 규칙도 이 호스트에 적용되므로 함께 표시했습니다.',
};
const MENTIONS = new Set(['path', 'host', 'address', 'country', 'asn']);

export async function fetchRules(api: CloudflareApi, form: Form): Promise<Fetched<ListedRule>> {
  const families = familiesToRead(form);
  const itemsOf = listReader(api);
  for (const notice of noticesFor(form)) api.run.notice(notice);

  return readEachZone(
    api,
    form,
    async (zone, options, readOptional) => {
      const rules = await readFamilies({ api, zone, options, readOptional }, families, requiredValues(form, 'action'));
      if (zone.hosts.length > 0) api.run.notice(HOST_RULES);
      const applies = ({ expression }: Rule): boolean =>
        zone.hosts.length === 0 || zone.hosts.some((host) => mayMatchHost(expression ?? 'true', host));
      return rules.filter(applies).map((rule) => {
        const mentions = findMentions(rule.expression ?? '');
        // Cloudflare's own lists, such as `$cf.anonymizer`, cannot be read.
        const expand = async (address: string): Promise<string[]> =>
          /^\$\w+$/.test(address) ? [address, ...(await itemsOf(zone.account, address.slice(1)))] : [address];
        return { ...rule, mentions, addresses: async () => (await pMap(mentions.address, expand)).flat() };
      });
    },
    { calls: () => families?.length ?? CALLS_FOR_EVERY_FAMILY },
  );
}

/** Returns undefined if any family may match. */
function familiesToRead(form: Form): FamilyName[] | undefined {
  const named = requiredValues(form, 'family');
  return named && !named.includes('other') ? FAMILY_NAMES.filter((name) => named.includes(name)) : undefined;
}

function readFamilies(reading: Reading, families: FamilyName[] | undefined, actions?: string[]): Promise<Rule[]> {
  const part = (family: FamilyName): [Phrase, Promise<Rule[]>] => {
    const phase = phaseOf(family);
    const name = { en: `${label(FAMILIES[family], 'en')} rules`, ko: `${label(FAMILIES[family], 'ko')} 규칙` };
    return [name, phase ? readPhase(reading, phase) : readAccessRules(reading)];
  };
  return joinParts(
    reading,
    families?.map(part) ?? [[{ en: 'rulesets', ko: '규칙 세트' }, readEveryPhase(reading, actions)], part('ipAccess')],
  );
}

function noticesFor(form: Form): Phrase[] {
  const elsewhere = requiredValues(form, 'family')?.flatMap((family) => ELSEWHERE[family] ?? []) ?? [NOT_LISTED];
  return form.where?.some(({ field }) => MENTIONS.has(field)) ? [...elsewhere, ONLY_NAMED] : elsewhere;
}
