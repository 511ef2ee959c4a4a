// The Fix buttons of a review. A finding gets one only if its remedy leaves no value to guess. A weak SSL mode has none,
// since the right mode depends on the origin's certificate.
import type { Language, Phrase } from '#libs/base';
import type { Condition, Offer } from '#libs/messages';
import { setSetting } from '../../../actions/setting.ts';
import { readableName } from '../../../kit/wording.ts';
import type { CheckName } from '../../../review.ts';
import type { Finding } from './findings.ts';

interface Fix {
  title: Phrase;
  /** `still` is read again at the click, so that a zone that someone has mended further is not set back. */
  change: { setting: string; value: string; still: Condition };
}

const FIXES: Partial<Record<CheckName, Fix>> = {
  minTls: {
    title: { en: 'minimum TLS 1.2', ko: '최소 TLS 1.2' },
    change: { setting: 'min_tls_version', value: '1.2', still: { field: 'minTls', op: 'under', values: [1.2] } },
  },
  alwaysHttps: {
    title: { en: 'Always Use HTTPS on', ko: '항상 HTTPS 사용 켜기' },
    change: { setting: 'always_use_https', value: 'on', still: { field: 'alwaysHttps', op: 'is', values: ['off'] } },
  },
};

/** Findings that the policy accepts are not among `findings`, so no fix touches them. */
export function fixOffers(findings: Finding[], language: Language): Offer[] {
  return [...Map.groupBy(findings, ({ check }) => check)].flatMap(([check, found]) => {
    const fix = FIXES[check];
    if (!fix) return [];
    const scope = [...new Set(found.map(({ zone }) => zone))];
    const only = scope.length === 1 ? scope.map(readableName).join() : undefined;
    const text = {
      en: `Fix ${only ?? `${scope.length} zones`}: ${fix.title.en}`,
      ko: `${only ?? `존 ${scope.length}개`} 수정: ${fix.title.ko}`,
    }[language];
    const { still, ...change } = fix.change;
    const recipe = { name: 'zone.set', params: { ...change, scope, where: [still] } };
    return { label: text, text, action: setSetting.name, recipe };
  });
}
