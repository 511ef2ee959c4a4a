import type { Phrase } from '#libs/base';
import type { Reply } from '#libs/messages';

export const FILE_ALONE: Phrase = {
  en: 'I cannot read files, so I did not read what you attached. Type your question, and paste any text that it needs.',
  ko: '파일은 읽을 수 없어 첨부하신 파일을 읽지 않았습니다. 질문을 글로 적고, 필요한 내용은 붙여 넣어 주세요.',
};

const FILE_NOT_READ: Phrase = {
  en: 'The attached file was not read: I cannot read files. Paste any text that the question needs.',
  ko: '첨부 파일은 읽을 수 없어 반영하지 않았습니다. 질문에 필요한 내용은 글로 붙여 넣어 주세요.',
};

/** Whoever attached a file would otherwise take the reply to be about it. */
export function withFileNotice(reply: Reply): Reply {
  const { request, evidence } = reply;
  if (request.origin.surface !== 'slack' || !request.origin.hasFiles) return reply;
  return { ...reply, evidence: { ...evidence, notices: [FILE_NOT_READ[request.language], ...evidence.notices] } };
}
