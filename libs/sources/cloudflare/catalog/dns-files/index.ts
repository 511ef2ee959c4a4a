// DNS records as files. A parser reads a file, and no model ever sees it. `words.ts` and `paste.ts` find the request,
// `read.ts` and `records.ts` read the file, `compare.ts` finds what is new, and `write.ts` makes an export.
import type { ConversationHooks } from '#libs/sources/kit';
import { findPaste } from './paste.ts';
import { exportCommands, importCommand, importOrder } from './words.ts';

export const conversation: ConversationHooks = {
  commands: [importCommand, ...exportCommands],
  files: {
    order: importOrder,
    findPaste,
    unasked: {
      en: 'I read a file, or pasted records, only to import DNS records, and I planned nothing. To import a BIND or CSV file, send it with just the words "import this into example.com". For anything else, ask without the file.',
      ko: '파일이나 붙여 넣은 레코드는 DNS 레코드를 가져올 때만 읽으며, 아무것도 계획하지 않았습니다. BIND나 CSV 파일을 가져오려면 "이 파일 example.com에 등록해줘"라고만 적어 함께 보내 주세요. 다른 요청은 파일 없이 보내 주세요.',
    },
  },
};
