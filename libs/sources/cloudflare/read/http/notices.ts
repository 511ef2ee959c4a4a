import { counted, type Phrase } from '#libs/base';
import { formatCount } from '#libs/messages';

/** The notes that the reader itself adds under an answer. A recipe or program cannot remove them. */
export const NOTICES = {
  slow: (waitMs: number) => {
    const minutes = Math.ceil(waitMs / 60_000);
    return {
      en: `Staying under Cloudflare's rate limit: this will take up to ${counted(minutes, 'minute')}.`,
      ko: `Cloudflare 호출 한도를 지키느라 최대 ${minutes}분 정도 걸립니다.`,
    };
  },
  defaultJurisdiction: () => ({
    en: 'A list of R2 buckets covers one jurisdiction. Buckets kept in another, such as the EU or the US, are listed apart.',
    ko: 'R2 버킷 목록은 관할권(jurisdiction)별로 조회됩니다. EU, US 등 다른 관할권의 버킷은 별도 목록에 있습니다.',
  }),
  instanceFailed: (instance: string, reason: Phrase) => ({
    en: `The Cloudflare instance "${instance}" is left out. ${reason.en}`,
    ko: `Cloudflare 인스턴스 "${instance}" 결과는 빠져 있습니다. ${reason.ko}`,
  }),
  oneAccount: (name: string) => ({
    en: `There are several Cloudflare accounts. This read the account ${name}.`,
    ko: `Cloudflare 계정이 여러 개입니다. ${name} 계정을 조회했습니다.`,
  }),
  listCut: (path: string, rows: number) => ({
    en: `${path} was cut after ${counted(rows, 'row')}. Narrow the question to see the rest.`,
    ko: `${path} 목록은 ${formatCount(rows)}건까지만 조회했습니다. 나머지를 보려면 범위를 좁혀 주세요.`,
  }),
  listChanged: (path: string) => ({
    en: `${path} changed while it was being read, so a row may be missing or repeated. Ask again.`,
    ko: `${path} 목록이 조회 도중 바뀌어 일부 항목이 빠지거나 중복되었을 수 있습니다. 다시 요청해 주세요.`,
  }),
  firstPageOnly: (path: string) => ({
    en: `A call read only the first page of ${path}, which has more.`,
    ko: `${path} 목록의 첫 페이지만 읽은 호출이 있습니다. 목록에는 페이지가 더 있습니다.`,
  }),
  pagedByHand: (path: string) => ({
    en: `${path} has several pages, and the answer covers only those that the program asked for.`,
    ko: `${path} 목록은 여러 페이지이며, 답변에는 프로그램이 요청한 페이지만 반영되었습니다.`,
  }),
  topRows: (dataset: string, limit: number) => ({
    en: `${dataset}: only the top ${counted(limit, 'row')}; there may be more.`,
    ko: `${dataset}: 상위 ${formatCount(limit)}건만 조회했으며 더 있을 수 있습니다.`,
  }),
  limitFilled: (dataset: string, limit: number) => ({
    en: `${dataset} filled its limit of ${counted(limit, 'row')}, so rows may be missing and totals too low.`,
    ko: `${dataset} 결과가 한도 ${formatCount(limit)}건을 채워, 빠진 행이 있거나 합계가 실제보다 작을 수 있습니다.`,
  }),
  zonesMissing: (missing: number) => ({
    en: `Cloudflare returned no analytics for ${counted(missing, 'zone')} of those asked for.`,
    ko: `요청한 존 가운데 ${formatCount(missing)}개는 Cloudflare가 분석 데이터를 반환하지 않았습니다.`,
  }),
} satisfies Record<string, (...args: never[]) => Phrase>;
