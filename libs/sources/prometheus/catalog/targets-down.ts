import { z } from 'zod';
import { counted, type Phrase } from '#libs/base';
import { buildTable } from '#libs/messages';
import { defineRecipe, type AllInstances } from '#libs/sources/kit';
import type { PrometheusApi } from './api.ts';

export const targetsDown = defineRecipe({
  name: 'metrics.targets_down',
  topics: ['metrics'],
  summary: { en: 'Scrape targets that are down now', ko: '현재 다운된 수집 대상' },
  example: { en: 'which targets are down', ko: '다운된 타겟 보여줘' },
  returns: '{total,down,partial (some targets were not seen),targets:[{job,target}]}',
  params: z.strictObject({}),
  async run(instances: AllInstances<PrometheusApi>) {
    let asked = 0;
    const servers = await instances.each(async (prometheus) => {
      asked += 1;
      // The server counts the targets, so that the totals are right even when the list of failing targets is cut.
      const { series: states, truncated } = await prometheus.query('count_values("up", up)');
      const count = (state: string): number => Number(states.find(({ labels }) => labels.up === state)?.value ?? 0);
      const failing = count('0') > 0 ? (await prometheus.query('up == 0')).series : [];
      return { up: count('1'), down: count('0'), failing, truncated };
    });
    const targets = servers.flatMap(({ instance, failing }) =>
      failing.map(({ labels }) => ({ instance, job: labels.job ?? '', target: labels.instance ?? '' })),
    );
    return {
      total: servers.reduce((sum, { up, down }) => sum + up + down, 0),
      down: servers.reduce((sum, { down }) => sum + down, 0),
      partial: servers.length < asked || servers.some(({ truncated }) => truncated),
      targets: targets.sort((a, b) => a.job.localeCompare(b.job) || a.target.localeCompare(b.target)),
    };
  },
  present({ total, down, partial, targets }, { language }) {
    const table = buildTable(
      targets,
      [
        [{ en: 'Job', ko: 'Job' }, ({ instance, job }) => (instance ? `${job} (${instance})` : job)],
        [{ en: 'Target', ko: '대상' }, ({ target }) => target],
      ],
      language,
    );
    return {
      headline: (partial ? partialHeadline : fullHeadline)(total, down)[language],
      tables: targets.length > 0 ? [table] : [],
    };
  },
});

function fullHeadline(total: number, down: number): Phrase {
  if (total === 0) {
    return {
      en: 'Prometheus has scraped no target in the last 5 minutes, so I cannot tell what is down.',
      ko: '최근 5분간 Prometheus가 수집한 대상이 없어 다운 여부를 알 수 없습니다.',
    };
  }
  const all = counted(total, 'scrape target');
  if (down === 0) return { en: `No target is down, out of ${all}.`, ko: `수집 대상 ${total}개 모두 정상입니다.` };
  return {
    en: `${down} of ${all} ${down === 1 ? 'is' : 'are'} down.`,
    ko: `수집 대상 ${total}개 중 ${down}개가 다운되었습니다.`,
  };
}

/**
 * The headline for when only some targets were seen. It never says that all is well, because the unseen targets are the
 * likeliest to be down.
 */
function partialHeadline(total: number, down: number): Phrase {
  return {
    en: `Only some targets could be seen, so I cannot tell all that is down. Down among those seen: ${down} of ${total}.`,
    ko: `일부 수집 대상만 확인되어 전체 다운 여부는 알 수 없습니다. 확인된 ${total}개 중에서는 ${down}개가 다운되었습니다.`,
  };
}
