// The timeline of a period: alerts, what watches found, onsets, changes and mitigations, in the order they happened.
import { defineReport } from '#libs/sources/kit';
import type { CloudflareApi } from '../../../api.ts';
import { readTimelineReport } from './read.ts';

const KINDS = {
  en: '(incident|outage|event|postmortem|post mortem|handover|)',
  ko: '(장애|사고|인시던트|사건|이벤트|)',
};

export const timeline = defineReport<CloudflareApi>({
  name: 'timeline',
  en: `timeline, ${KINDS.en} timeline, time line, timeline of (events|the incident|the outage|what happened), chronology, sequence of events,
    what (has|all|) happened, (did|has|) anything (happen|happened), (what|anything) (did|have|) (i|we) (miss|missed),
    (shift|on call|oncall|) (handover|handoff|hand off|hand over) (summary|notes|report|), catch me up, recap`,
  ko: `타임라인, ${KINDS.ko} (타임라인|타임 라인), (장애|사고) (경과|일지), 무슨 일, 뭔 일, 어떤 일, (있었던|일어난|생긴) 일,
    (온콜|당직|) (인수인계|인수 인계) (요약|노트|메모|자료|), 시간 (순|순서) (으로|대로|) 정리`,
  topics: ['analytics'],
  scope: 'zone',
  takesWindow: true,
  fields: { zone: { en: 'zone, domain, sites, websites', ko: '존, 도메인, 사이트들' } },
  filler: {
    en: `(as|in|) markdown, (as|in) md, (for|) (the|a|my|our|) (postmortem|post mortem|handover|retro|incident report), write (up|), build, draft,
      put together, everything, exactly, summarize, summary, full, while (i|we) (was|were) (asleep|away|out), on`,
    ko: '마크다운, markdown, (포스트모템|회고|인수인계|장애 보고서) (용|), 정리, 정리하~, 요약, 요약하~, 작성하~, 만들~, 뽑~, 일어나~, 생기~, 없~, 자는 (동안|사이)',
  },
  // In the present tense, this asks what is wrong.
  unanswered: { en: 'what is happening', ko: '(무슨|뭔) 일 (이야|이지|임|이냐|인가요|이에요|이죠|입니까)' },
  // "What happened?" with no period, about one moment or about the last minutes asks what is wrong: a first look.
  winsTie: (period) => period !== undefined && !/\baround\b|\bminutes?$/.test(period),
  examples: [
    { en: 'what happened last night?', ko: '어젯밤 무슨 일 있었어?' },
    { en: 'timeline 03:00 to 04:00', ko: '03:00부터 04:00까지 타임라인' },
    { en: 'incident timeline for example.com yesterday', ko: 'example.com 어제 장애 타임라인' },
  ],
  read: readTimelineReport,
});
