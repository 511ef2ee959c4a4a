// The ways to ask for the last answer as CSV. No phrase has a slot, because any other word may name something new to
// export, as in "csv for example.com".
import type { CommandWords } from '#libs/understanding';

const EN = {
  opening: `(thanks|great|now|) ((can|could|may) (i|we) (please|)|)`,
  verb: "(give (me|us|)|send (me|us|)|get (me|us|)|have|(i|we) (need|want)|(i'd|we'd) like|make|put|convert|save|attach)",
  export: '(export|download)',
  it: `(it|that|this|these|those|them|(the|) (same|above)|all of (it|that|them)|
    (the|that|this|these|those) (last|previous|full|whole|) (answer|result|results|table|tables|list|rows|data|numbers|chart))`,
  csv: '(a|an|the|) (csv|excel|xlsx|spreadsheet) (file|sheet|format|version|export|download|)',
  purpose: `(please|) ((for|to) (me|us|(the|our|my|an|) (auditor|auditors|audit|compliance|finance|legal|manager|boss|team|
    report|records|ticket|postmortem))|) (too|instead|)
    (if (you can|possible)|(its|it's|it is|this is|going|it goes|need it) (for|in|into|to) (the|our|my|an|a) (audit|auditor|auditors|SOC2|SOC 2|ISO|compliance|evidence|board|weekly|monthly|)
    (folder|report|ticket|deck|review|pack|)|)`,
};

const KO = {
  remark: `((심사원|감사팀|감사인|팀장님|고객사|보안팀|법무팀|재무팀|) (에|에게|한테|께|) (드려야|보내야|내야|제출해야|전달해야|공유해야|보고해야)
    (됨|함|돼|돼요|돼서|돼서요|해|해요|해서|해서요|합니다)|)`,
  opening: '(그럼|그리고|)',
  it: `((이거|그거|이것|그것|이걸|그걸|(이|그|위|방금|아까|) (결과|표|목록|리스트|답변|내용|데이터|차트)) (도|)|) (전체|전부|다|)`,
  purpose: '((감사|보고|보고서|제출|공유|보관|백업) (제출|) 용 (으로|)|)',
  csv: '(csv|엑셀|excel|xlsx|스프레드시트) (파일|형식|형태|포맷|)',
  export: '(내보내|내보내기|익스포트|export|다운로드|다운|내려)',
  give: '(뽑아|만들어|보내|받아|바꿔|변환|저장|정리|추출|첨부|출력)',
  get: `(받기|받고 싶 (어|어요|습니다|은데요)|(받을|받아볼|할) 수 있 (어|어요|나|나요|을까|을까요|습니까|겠습니까)|
    가능 (해|해요|한가요|할까요|)|(돼|돼요|되나요|될까요))`,
};

export const exporting: CommandWords = {
  name: 'answer.csv',
  intent: 'read',
  says: {
    en: `${EN.opening} (${EN.verb}|${EN.export}|) (${EN.it}|) (as|in|into|to|) ${EN.csv} (of ${EN.it}|) ${EN.purpose},
      ${EN.opening} (${EN.verb}|${EN.export}|) (${EN.it}|) (as|in|into|to) a file ${EN.purpose},
      ${EN.opening} ${EN.export} (${EN.it}|) ${EN.purpose}`,
    ko: `${KO.opening} ${KO.purpose} ${KO.it} ${KO.purpose} (${KO.csv} (으로|로|)|파일로) (도|)
        (${KO.give}|${KO.export}|) (${KO.get}|요|) (줘|주세요|) ${KO.remark},
      ${KO.opening} ${KO.purpose} ${KO.it} (내보내|내보내기|익스포트|export|다운로드) (${KO.get}|)`,
  },
  example: { en: 'export that as csv', ko: 'csv로 줘' },
};
