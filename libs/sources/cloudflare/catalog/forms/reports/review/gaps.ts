// Says under the answer what the review did not check, so that none of it passes for fine.
import type { Phrase } from '#libs/base';
import { label } from '#libs/forms';
import type { Run } from '#libs/sources/kit';
import { listed, readableName } from '../../../kit/wording.ts';
import type { Acceptance } from '../../../review.ts';
import { checks } from './checks/index.ts';
import { zonesOf } from './findings.ts';
import type { Outcome } from './scan.ts';

export function noteGaps(run: Run, outcomes: Outcome[]): void {
  const failures = outcomes.filter((outcome) => 'error' in outcome);
  for (const alike of Map.groupBy(failures, ({ error }) => error.code).values()) {
    // Checks that failed in the same zones share a line.
    const byCheck = [...Map.groupBy(alike, ({ check }) => check).values()];
    for (const same of Map.groupBy(byCheck, (own) => zonesOf(own).join()).values()) {
      const [first] = same.flat();
      if (!first) continue;
      const [what, why] = [sayWhere(same.flat()), first.error.phrase];
      if (first.state === 'skipped')
        run.notice({ en: `Not checked: ${what.en}. ${why.en}`, ko: `점검 제외: ${what.ko}. ${why.ko}` });
      else
        run.incomplete({
          en: `Could not check ${what.en}. ${why.en}`,
          ko: `점검하지 못했습니다: ${what.ko}. ${why.ko}`,
        });
    }
  }

  const unreached = zonesOf(outcomes.filter(({ state }) => state === 'unreached'));
  if (unreached.length === 0) return;
  const names = listed(unreached.map(readableName));
  run.incomplete({
    en: `Cloudflare's rate limit left no time to finish: ${names.en}. Ask again in 5 minutes, and the review goes on from there.`,
    ko: `Cloudflare 호출 한도 때문에 끝내지 못했습니다: ${names.ko}. 5분 뒤에 다시 요청하면 이어서 점검합니다.`,
  });
}

function sayWhere(outcomes: Outcome[]): Phrase {
  const names = [...new Set(outcomes.map(({ check }) => check))];
  const say = (language: keyof Phrase): string => names.map((name) => label(checks[name], language)).join(', ');
  const zones = listed(zonesOf(outcomes).map(readableName));
  return { en: `${say('en')} of ${zones.en}`, ko: `${say('ko')} (${zones.ko})` };
}

export function noteBlindSpots(run: Run, outcomes: Outcome[]): void {
  const all = outcomes.flatMap(({ blindSpot }) => blindSpot ?? []);
  for (const blindSpot of new Map(all.map((each) => [each.en, each])).values()) run.notice(blindSpot);
}

export function noteIdle(run: Run, idle: Acceptance[]): void {
  if (idle.length === 0) return;
  const { en, ko } = listed(idle.map(({ check, zone, name }) => [check, zone, name].filter(Boolean).join(' ')));
  run.notice({
    en: `These acceptedFindings of opsgate.yaml match nothing, so they are fixed or misspelt: ${en}.`,
    ko: `opsgate.yaml의 acceptedFindings 중 해당하는 항목이 없는 것이 있습니다. 이미 해결되었거나 오타입니다: ${ko}`,
  });
}
