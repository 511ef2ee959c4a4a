// The ways to ask for an import or an export. Each must be the whole message: any other word may be a condition, such
// as "except the MX records", which an import would ignore.
import type { CommandConversation, SourceCommand } from '#libs/sources/kit';
import type { Slot } from '#libs/understanding';

/** A name in quotes or not. A Korean particle may follow it with no space. */
const zone: Slot<string> = {
  shape: /["'`“‘*]?(?:https?:\/\/)?(?:[\w가-힣-]{1,63}\.){1,8}(?:[a-z][a-z\d-]{1,62}|한국)\/?["'`”’*]?/,
  read: (typed) => typed.replaceAll(/["'`“”‘’*]|https?:\/\/|\//gi, ''),
};

const EN = {
  opening: `(thanks|great|now|) ((can|could|may) (i|we) (please|)|(i|we) (need|want) (to|)|(i'd|we'd) like (to|)|let's|)`,
  which: '(all (of|)|) (this|that|these|those|the|my|our|a|an|) (attached|following|above|pasted|uploaded|new|old|)',
  file: `((bind|dns|zone|csv|excel|txt|route 53|route53|godaddy|cloudflare) (zone|) (file|export)|(bind|csv) (zone|)|zonefile|
    file|attachment|spreadsheet|sheet)`,
  records: '(dns|) (records|record|entries|rows|lines|list|)',
  place: '(below|above|here|attached|(i|we) (just|) (attached|uploaded|pasted|sent)|)',
  zone: '(the|our|my|) (cloudflare|) (dns|) (zone|domain|) {zone} (zone|domain|) (dns|) ((on|in) cloudflare|)',
  add: '(import|add|load|upload|create|register|apply|put|push|migrate|move|restore|bring|copy|insert) (in|)',
  export:
    '(export|download|dump|save|back up|backup|generate|make|create|give (me|us|)|send (me|us|)|get (me|us|)|show (me|us|)|have|)',
};
const INTO = `((into|in to|to|in|on|onto|for|under) (${EN.zone}|cloudflare)|) (for (me|us)|)`;
const A_FILE = `${EN.which} (${EN.records} (in|from|of) ${EN.which}|) ${EN.file} (of ${EN.records}|records|) ${EN.place}`;
const ANYTHING = `(${A_FILE}|${EN.which} (bind|csv|zone|) ${EN.records} ${EN.place}|it|them|everything (in it|here|))`;

const KO = {
  which: '(이|그|위|아래|다음|여기|첨부 (한|된|)|올린|방금 올린|붙여 넣은|)',
  file: '((bind|바인드|dns|존|zone|csv|엑셀|) (존|) 파일|csv|엑셀|첨부) (내용|) (대로|로|으로|의|에 있는|안의|에서|)',
  records: '((dns|) (레코드|목록|내용|리스트) (들|) (대로|도|)|(이거|이걸|이것|그거|거|것) (들|) (대로|로|)|)',
  zone: '({zone} (존|도메인|) (dns|) (에다가|에다|에|으로|로|의|)|)',
  all: '(전부|모두|다|한 번에|한꺼번에|일괄 (로|)|그대로|)',
  import: '(가져와|가져오기|가져다|불러와|불러오기|임포트|import)',
  add: '(등록|추가|넣어|올려|업로드|반영|적용|생성|만들어|옮겨|이전|복원)',
  export: '(뽑아|내보내|내보내기|익스포트|export|다운로드|다운|내려|받아|만들어|보내|보여|저장|추출|백업|덤프|)',
};
const koOrder = (file: string, verb: string): string =>
  `${KO.zone} ${KO.which} ${KO.records} ${file} ${KO.records} ${KO.all} ${KO.all} ${verb},
   ${KO.which} ${KO.records} ${file} ${KO.records} ${KO.all} ${KO.zone} ${KO.records} ${KO.all} ${verb}`;

/** Asks for an import whether or not a file came with it. If none did, the recipe asks for one. */
export const importCommand: SourceCommand<{ zone: string }> = {
  name: 'dns.import',
  says: {
    en: `${EN.opening} (bulk|) (import ${ANYTHING}|${EN.add} ${A_FILE}) ${INTO},
      ${EN.opening} (bulk|dns|) import (into|to|for|) ${EN.zone} ${EN.records} ((from|with|using|) ${ANYTHING}),
      ${EN.opening} ${EN.add} ${EN.which} ${EN.records} (into|to|in|on|for) ${EN.zone} (from|with|using) ${A_FILE},
      (into|to|in|on|for|) ${EN.zone} import ${ANYTHING}`,
    ko: koOrder(KO.file, `(${KO.add}|${KO.import})`),
  },
  keyword: /import|export|file|attachment|sheet|csv|bind|파 ?일|엑 ?셀|첨 ?부/i,
  slots: { zone },
  example: { en: 'import this file into example.com', ko: '이 파일 example.com에 등록해줘' },
  params: async (values) => values,
};

/** With a file, looser words ask for an import too: "add these to example.com". */
export const importOrder: SourceCommand<{ zone: string }> = {
  ...importCommand,
  keyword: /./,
  says: {
    en: `${importCommand.says.en}, ${EN.opening} (bulk|) ${EN.add} ${ANYTHING} ${INTO}`,
    ko: `${importCommand.says.ko}, ${koOrder('', `(${KO.add}|${KO.import})`)}`,
  },
};

const FORMATS = {
  bind: {
    en: '(a|an|the|) (full|whole|) (dns|) (bind (zone|) (file|format|)|zone file|zonefile) (export|)',
    ko: '((bind|바인드) (존|) (파일|형식|형태|포맷|)|(존|zone) (파일|file) (형식|형태|포맷|))',
  },
  csv: {
    en: '(a|an|the|) (csv|excel|spreadsheet) (file|sheet|format|export|)',
    ko: '(csv|엑셀|excel|스프레드시트) (파일|형식|형태|포맷|)',
  },
};

/** "example.com as CSV" could mean its traffic, so CSV needs a word for the records or for exporting. */
function exportCommand(format: keyof typeof FORMATS): SourceCommand<{ zone: string }> {
  const { en, ko } = FORMATS[format];
  const all = '(all (of|)|) (the|our|) (full|whole|)';
  const records = `(${all} (dns (records|zone|)|records) (of|for|in|from|on) ${EN.zone}|${all} ${EN.zone} ('s|) (dns (records|)|records))`;
  const koRecords = '{zone} (존|) (의|) (전체|모든|) (dns (레코드|)|레코드) (목록|) (전체|전부|다|)';
  const shared = {
    en: `${EN.opening} ${EN.export} ${records} (as|in|into|to|) ${en},
      ${EN.opening} ${EN.export} ${en} (of|for|with) ${records},
      ${EN.opening} (export|dump) ${EN.zone} (as|in|into|to) ${en}`,
    ko: `${koRecords} ${ko} (으로|로|) ${KO.export} (요|줘|주세요|)`,
  };
  const bindOnly = {
    en: `${EN.opening} ${EN.export} (${EN.zone} ('s|)|it|that|this|these|them|) (as|in|into|to|) ${en},
      ${EN.opening} ${EN.export} ${en} (of|for|from) ${EN.zone},
      ${EN.opening} (export|download|dump|back up|backup) (${records}|the (dns|) zone {zone}|(the|) {zone} zone) ((as|to) a file|)`,
    ko: `({zone} (존|) (의|) (전체|)|이거|그거|) ${ko} (으로|로|) ${KO.export} (요|줘|주세요|),
      (${koRecords}|{zone} 존) (파일로|) (내보내|내보내기|익스포트|export|백업|덤프)`,
  };
  return {
    name: 'dns.export',
    intent: 'read',
    says: format === 'csv' ? shared : { en: `${shared.en}, ${bindOnly.en}`, ko: `${shared.ko}, ${bindOnly.ko}` },
    keyword:
      format === 'csv'
        ? /csv|excel|sheet|엑 ?셀|시 ?트/i
        : /bind|file|export|download|dump|back ?up|바인드|파 ?일|내 ?보|익스포트|백 ?업|덤 ?프/i,
    slots: { zone },
    example:
      format === 'csv'
        ? { en: 'example.com DNS records as CSV', ko: 'example.com DNS 레코드 CSV로 뽑아줘' }
        : { en: 'export example.com as BIND', ko: 'example.com 존 파일로 뽑아줘' },
    params: async (values, conversation) => ({ zone: values.zone ?? (await lastZone(conversation)), format }),
  };
}

export const exportCommands = [exportCommand('bind'), exportCommand('csv')];

/** What "that" is in "export that as BIND". */
async function lastZone({ lastAnswer }: CommandConversation): Promise<unknown> {
  const last = await lastAnswer();
  if (last.kind !== 'found') return undefined;
  const { form, recipe } = last.reply;
  return Array.isArray(form?.scope) && form.scope.length === 1 ? form.scope[0] : recipe?.params.zone;
}
