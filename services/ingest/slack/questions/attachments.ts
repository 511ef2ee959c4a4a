// Decides what a message's files mean for its request. A file is downloaded only if the message asks for its use.
import { OpsError } from '#libs/base';
import { fileOrder, findPaste } from '../../requests/files.ts';
import type { Submission } from '../../requests/intake.ts';
import type { Download, SlackFile } from '../client/downloads.ts';
import type { FirstMessage } from './threads.ts';
import type { UserMessage } from './user-message.ts';

const SEVERAL = new OpsError(
  { en: 'That has several files. Send one at a time.', ko: '파일이 여러 개입니다. 하나씩 보내 주세요.' },
  { code: 'several_files', failure: 'clarify' },
);

interface Attachments extends Pick<Submission, 'file'> {
  /** Whether the reply must say that a file was not read. */
  hasUnread: boolean;
}

/** A screenshot beside a file of records is not a second file. */
const isPicture = ({ mimetype }: SlackFile): boolean => /^(?:image|video|audio)\//.test(mimetype ?? '');

/** `first` is the message that began the thread. "Import this" under a file or a paste means that one. */
export function readAttachments(
  { text, files: own }: UserMessage,
  first: FirstMessage | undefined,
  download: Download,
): Attachments {
  const files = own.length > 0 ? own : (first?.files ?? []);
  const paste = findPaste(text);
  if (!fileOrder(paste?.words ?? text) || (paste && own.length === 0)) {
    const isUnderFile = files.length > 0 && !first?.isInHistory;
    return { hasUnread: !paste && (own.length > 0 || isUnderFile) };
  }
  const [file = files[0], another] = files.filter((one) => !isPicture(one));
  if (!file) return { hasUnread: false, file: first && findPaste(first.text)?.text };
  return { hasUnread: false, file: () => (another ? Promise.reject(SEVERAL) : download(file)) };
}
