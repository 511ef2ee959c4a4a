// The ways to ask for an import or an export. Their words may come in any order, but every word must be one of those
// below: any other may be a condition, such as "except the MX records", which would be ignored.
import type { Words } from '#libs/forms';
import type { CommandConversation, SourceCommand } from '#libs/sources/kit';
import type { Slot } from '#libs/understanding';

type Command = SourceCommand<{ zone: string; fileName: undefined }>;

const slots = {
  /** A name in quotes or not. A Korean particle may follow it with no space. */
  zone: {
    shape:
      /["'`“‘*]?(?:https?:\/\/)?(?:[\w가-힣-]{1,63}\.){1,8}(?!csv\b|tsv\b|txt\b)(?:[a-z][a-z\d-]{1,62}|한국)\/?["'`”’*]?/,
    read: (typed) => typed.replaceAll(/["'`“”‘’*]|https?:\/\/|\//gi, ''),
  } satisfies Slot<string>,
  fileName: { shape: /["'`]?[\w가-힣.-]{1,100}\.(?:csv|tsv|txt|zone|bind|db)["'`]?/, read: () => undefined },
};

const SHARED: Words = {
  en: `thanks|great|now|please|can|could|may|you|i|we|i'd|we'd|let's|need|want|like|me|us|the|a|an|our|my|this|that|these|those|
    it|them|all|whole|full|of|for|to|in|on|from|with|as|dns|zone|domain|record|records|entries|file|bind|csv|excel|sheet|
    spreadsheet|format|cloudflare`,
  ko: `이|그|거|걸|것|의|에|으로|로|도|들|전체|전부|모두|모든|다|존|도메인|레코드|목록|파일|바인드|엑셀|스프레드시트|형식|형태|포맷|
    해|줘|주세요|요|가능|할까요|한가요|할 수 있|어|나요|을까요`,
};

const ADD =
  'add|load|upload|register|apply|put|push|migrate|restore|insert|등록|추가|넣어|올려|업로드|반영|적용|복원|가져와|가져오기|불러와|불러오기';
/** With a file as their object, these ask for an export: "create a zone file". */
const MAKE = 'create|set up|생성|만들어';

const IMPORTING: Words = {
  en: `import|${ADD}|${MAKE}|here|here's|is|are|attached|attachment|following|above|below|pasted|uploaded|everything|bulk|new|
    missing|rows|lines|list|export|under|using|route 53|route53|godaddy|txt`,
  ko: `임포트|위|아래|다음|여기|첨부 (한|된|)|올린|방금|붙여 넣은|내용|리스트|대로|에 있는|안의|에서|다가|인데|입니다|한 번에|한꺼번에|일괄|
    뽑은|받은|없는|고대디`,
};

const BACK_UP = 'back up|backup|백업';
const EXPORT = `export|내보내|익스포트|${BACK_UP}`;
/** With no format named, "export the records" asks for their list, whose `data` programs rely on. */
const EXPORT_OF_ZONE = `(?<!(?:dns|record|레코드).*)(?:${EXPORT})(?!.*(?:dns|record|레코드))`;
const EXPORTING: Words = {
  en: `${EXPORT}|dump|download|save|generate|create|make|give|send|get|have|show|list`,
  ko: '기|덤프|뽑아|다운로드|다운|내려|받아|받을 수 있|만들어|생성|보내|보여|저장|추출|떠|dns 설정|등록된|필요|보관|용',
};

const CSV = /csv|excel|sheet|엑셀|시트/;
/** "Bind it to example.com" is not about a file. */
const BIND = /(?:as|in|to) bind|(?:bind|바인드) ?(?:zone|format|export|file|[가-힣])|(?:zone|존) ?(?:file|파일)/;
const RECORDS = /dns|record|zone|레코드|존/;
const FILE = /file|attach|bind|csv|sheet|파일|첨부|엑셀/;
const AS_SOURCE = /(?:from|in|using) (?:this|the|that)|attached|대로|있는|첨부/;

const any = ({ en, ko }: Words): string => `(${SHARED.en}|${SHARED.ko}|${en}|${ko})*`;

/** A pattern for a message that has all of the parts of one of these lists, outside the zone's name. */
function having(...lists: (RegExp | string)[][]): RegExp {
  const has = (part: RegExp | string): string =>
    String.raw`(?=.*(?:${typeof part === 'string' ? part : part.source})(?![\w.-]*\.[a-z]))`;
  return new RegExp(`^(?:${lists.map((parts) => parts.map(has).join('')).join('|')})`, 'i');
}

/** Asks for an import whether or not a file came with it. If none did, the recipe asks for one. */
export const importCommand: Command = {
  name: 'dns.import',
  says: {
    en: `${any(IMPORTING)} ({zone} ('s|) ${any(IMPORTING)}|),
      (import|add|load|upload) {fileName} (into|to|for) {zone}`,
    ko: `{fileName} (파일|) {zone} ${any(IMPORTING)}`,
  },
  keyword: having(['import|임포트'], [ADD, FILE], [MAKE, FILE, AS_SOURCE, RECORDS]),
  slots,
  example: { en: 'import this file into example.com', ko: '이 파일 example.com에 등록해줘' },
  params: async ({ zone }) => ({ zone }),
};

/** With a file, the words need not mention it: "add these to example.com". */
export const importOrder: Command = { ...importCommand, keyword: having([`import|임포트|${ADD}|${MAKE}`]) };

function exportCommand(format: 'bind' | 'csv', keyword: RegExp, example: Command['example']): Command {
  return {
    name: 'dns.export',
    intent: 'read',
    says: {
      en: `${any(EXPORTING)} {zone} ('s|) ${any(EXPORTING)},
        (export|) (it|that|this|these|them|) (as|in|to|) (a|) (bind|zone) (zone|) (file|format|)`,
      ko: '(이거|그거|) (bind|바인드|존) (파일|형식|포맷|) (으로|로) (뽑아|내보내|)',
    },
    keyword,
    slots,
    example,
    params: async ({ zone }, conversation) => ({ zone: zone ?? (await lastZone(conversation)), format }),
  };
}

export const exportCommands = [
  // "example.com as CSV" could mean its traffic, so CSV needs a word for the records or for exporting.
  exportCommand('csv', having([CSV, RECORDS], [CSV, EXPORT]), {
    en: 'example.com DNS records as CSV',
    ko: 'example.com DNS 레코드 CSV로 뽑아줘',
  }),
  exportCommand('bind', having([BIND], [BACK_UP], [EXPORT_OF_ZONE], [RECORDS, 'download|다운|a file|파일로']), {
    en: 'export example.com as BIND',
    ko: 'example.com 존 파일로 뽑아줘',
  }),
];

/** What "that" is in "export that as BIND". */
async function lastZone({ lastAnswer }: CommandConversation): Promise<unknown> {
  const last = await lastAnswer();
  if (last.kind !== 'found') return undefined;
  const { form, recipe } = last.reply;
  return Array.isArray(form?.scope) && form.scope.length === 1 ? form.scope[0] : recipe?.params.zone;
}
