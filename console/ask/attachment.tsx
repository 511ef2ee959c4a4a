import { Paperclip, X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { say } from '../browser/locale.ts';

/** The server's limit. It is checked here too, so that a huge file is never read into the page. */
const MAX_FILE_BYTES = 500_000;

export interface Attachment {
  name: string;
  text: string;
}

export async function readAttachment([file, another]: File[]): Promise<Attachment | undefined> {
  if (another) throw new Error(say('Attach one file at a time.', '파일은 하나씩 첨부해 주세요.'));
  if (file && file.size > MAX_FILE_BYTES) {
    const limit = `${MAX_FILE_BYTES / 1_000} kB`;
    throw new Error(
      say(
        `The file is larger than ${limit}. Send it in parts.`,
        `파일이 한도(${limit})보다 큽니다. 나누어 보내 주세요.`,
      ),
    );
  }
  return file && { name: file.name, text: await file.text() };
}

/** A button that picks a file. While it is shown, a file that is dropped anywhere on the page is picked too. */
export function AttachButton({ onPick }: { onPick: (files: File[]) => void }): VNode {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const leaving = new AbortController();
    function take(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes('Files')) return;
      // Otherwise the browser would leave the console to open the file.
      event.preventDefault();
      if (event.type === 'drop') onPick([...event.dataTransfer.files]);
    }
    addEventListener('dragover', take, { signal: leaving.signal });
    addEventListener('drop', take, { signal: leaving.signal });
    return () => leaving.abort();
  }, [onPick]);

  function pick({ currentTarget }: { currentTarget: HTMLInputElement }): void {
    onPick([...(currentTarget.files ?? [])]);
    // The same file can then be picked again, after it is corrected.
    currentTarget.value = '';
  }
  const title = say('Attach a BIND or CSV file', 'BIND 또는 CSV 파일 첨부');
  return (
    <>
      <input ref={input} type="file" hidden onChange={pick} />
      <button type="button" class="button bare" title={title} onClick={() => input.current?.click()}>
        <Paperclip />
      </button>
    </>
  );
}

export function AttachedFile({ name, onRemove }: { name: string; onRemove: () => void }): VNode {
  return (
    <div class="row">
      <button type="button" class="button" title={say('Remove the file', '파일 빼기')} onClick={onRemove}>
        {name}
        <X />
      </button>
    </div>
  );
}
