// Builds the reply when a model ends with words instead of a program, or runs out of turns.
import type { Language } from '#libs/base';
import type { Answer, ReplyBody, Request } from '#libs/messages';
import type { ChatMessage } from '#libs/model';
import type { Tokenizer } from '#libs/privacy';
import type { RequestContext } from '../context/context.ts';
import { basisLines } from '../presenting/footnotes.ts';
import { present, prose } from '../presenting/present.ts';
import { unfoundedFigures } from './figures.ts';

const label = (words: string): string => String.raw`[#*_\s]*(?:${words})[*_\s]*[:：][*_\s]*`;
const DIAGNOSIS = new RegExp(`^${label('diagnosis|진단(?: 결과)?')}`, 'i');
const CAUSE = new RegExp(String.raw`(?:^|\n|(?<=[.!?]) )${label('likely cause|추정 원인')}`, 'i');

const NOTHING_READ = {
  en: 'The model said this without reading any data.',
  ko: '모델이 데이터를 조회하지 않고 작성한 내용입니다.',
};
const UNCONCLUDED = {
  en: 'I looked as far as one question may and reached no conclusion. Ask a narrower question.',
  ko: '질문 하나에 허용된 만큼 조회했지만 결론을 내지 못했습니다. 범위를 좁혀 다시 질문해 주세요.',
};

/**
 * Builds the reply when the model sent no code. Its text is a question for the asker, or a conclusion about the data.
 */
export function concludeInProse(
  context: Pick<RequestContext, 'request' | 'classified' | 'recorder'>,
  text: string,
  messages: ChatMessage[],
  observed: boolean,
  tokenizer: Tokenizer,
): ReplyBody {
  const { request, recorder } = context;
  // Every interface shows plain text, so Markdown's bold and code marks are removed.
  const plain = tokenizer.restore(text).replaceAll(/\*\*(.+?)\*\*|`([^`\n]+)`/g, '$1$2');
  if (!observed && /[?？]/.test(text)) return { status: 'clarify', answer: prose(plain) };
  noteWhatDidNotHappen(context);

  const shown = messages.filter(({ role }) => role === 'user').map(({ content }) => content);
  const figures = unfoundedFigures(text, shown).join(', ');
  if (figures) {
    recorder.notice({
      en: `The model wrote figures that are not in the data it saw, and do not follow from it: ${figures}. Check them.`,
      ko: `모델이 조회한 데이터에 없는 수치를 썼습니다: ${figures}. 직접 확인하세요.`,
    });
  }
  const basis = basisLines(recorder.read().usedCalls, request);
  return { status: 'answered', answer: formatted(plain, basis, request.language) };
}

/** Lays out a conclusion in a fixed order: the diagnosis, the lines that name its sources, and the likely cause. */
function formatted(text: string, basis: string[], language: Language): Answer {
  const [finding = '', ...causes] = text.split(CAUSE);
  const cause = causes.join(' ').trim();
  const { headline, paragraphs = [] } = prose(finding.replace(DIAGNOSIS, '').trim() || cause);
  if (cause === '') return { headline, paragraphs: [...paragraphs, basis.join('\n')].filter(Boolean) };
  const labels = { en: ['Diagnosis', 'Likely cause'], ko: ['진단 결과', '추정 원인'] }[language];
  return {
    headline: `${labels[0]}: ${headline}`,
    paragraphs: [...paragraphs, basis.join('\n'), `${labels[1]}: ${cause}`].filter(Boolean),
  };
}

/** Builds the reply when the model is out of turns. It shows the last observation, and asks for a narrower question. */
export function concludeAtLimit(request: Request, lastSeen: unknown): ReplyBody {
  const headline = UNCONCLUDED[request.language];
  if (lastSeen === undefined) return { status: 'failed', answer: { headline } };
  const found = present(lastSeen, request);
  const lead = { en: 'The last thing that I found', ko: '마지막으로 확인한 내용' }[request.language];
  const paragraphs = [`${lead}: ${found.headline}`, ...(found.paragraphs ?? [])];
  return { status: 'clarify', data: lastSeen, answer: { ...found, headline, paragraphs } };
}

/** A model may claim to have read or changed something. These notices tell the reader when it did not. */
export function noteWhatDidNotHappen({ recorder, classified }: Pick<RequestContext, 'recorder' | 'classified'>): void {
  if (!recorder.hasRead()) recorder.incomplete(NOTHING_READ);
  if (classified.intent === 'write')
    recorder.notice({ en: 'Nothing was changed.', ko: '아무것도 변경하지 않았습니다.' });
}
