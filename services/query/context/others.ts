// Lets one source's form draw on the other sources that the asker is granted.
import { z } from 'zod';
import { OpsError, type Phrase } from '#libs/base';
import type { Others, Run, Session } from '#libs/sources/kit';
import { unexpectedShape, type ConnectedSource } from '../sources.ts';

export function openOthers(granted: ConnectedSource[], run: Run): Others {
  /** Asks every granted source, and gathers what each could not read. */
  async function askEach<Value>(
    part: Phrase,
    ask: (session: Session) => Promise<Value> | undefined,
  ): Promise<{ values: Value[]; unread: Phrase[] }> {
    const unread: Phrase[] = [];
    function incomplete(text: Phrase): void {
      unread.push(text);
      run.incomplete(text);
    }
    async function askOne({ catalog: { title }, reader }: ConnectedSource): Promise<Value | undefined> {
      try {
        return await ask(reader.open({ ...run, incomplete }));
      } catch (thrown) {
        const error = thrown instanceof z.ZodError ? unexpectedShape(title, thrown) : thrown;
        if (!(error instanceof OpsError) || run.signal.aborted) throw error;
        incomplete({
          en: `Could not read, and so left out: ${part.en} (${title}). ${error.phrase.en}`,
          ko: `조회하지 못해 결과에서 뺐습니다: ${part.ko} (${title}). ${error.phrase.ko}`,
        });
        return undefined;
      }
    }
    const values = await Promise.all(granted.map(askOne));
    return { values: values.filter((value) => value !== undefined), unread };
  }

  return {
    async changes(search) {
      const { values, unread } = await askEach({ en: 'changes', ko: '변경 사항' }, (one) => one.changes?.(search));
      return { entries: values.flat().sort((a, b) => Date.parse(b.at) - Date.parse(a.at)), unread };
    },
    async runbook(words) {
      return (await askEach({ en: 'runbooks', ko: '런북' }, (one) => one.runbook?.(words))).values[0];
    },
  };
}
