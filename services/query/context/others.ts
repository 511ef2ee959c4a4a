// Lets one source's form draw on the other sources that the asker is granted, and on opsgate's own writes.
import { z } from 'zod';
import { OpsError, type Phrase, type Window } from '#libs/base';
import {
  entryOfWrite,
  type Others,
  type OwnWrite,
  type Run,
  type Session,
  type TimelineEntry,
  type TimelineSearch,
} from '#libs/sources/kit';
import { unexpectedShape, type ConnectedSource } from '../sources.ts';

const CHANGES = { en: 'changes', ko: '변경 사항' };
const RUNBOOKS = { en: 'runbooks', ko: '런북' };

/** Reads opsgate's own writes to every source. What it cannot read goes to `run.incomplete`. */
export type ReadWrites = (window: Window, run: Run) => Promise<OwnWrite[]>;

export function openOthers(granted: ConnectedSource[], readWrites: ReadWrites, run: Run): Others {
  async function writes(source: string, window: Window): Promise<OwnWrite[]> {
    run.requireGrant(source);
    return (await readWrites(window, run)).filter((write) => write.source === source);
  }

  return {
    writes,
    async changes(search, except) {
      const unread: Phrase[] = [];
      const noting: Run = {
        ...run,
        incomplete(text) {
          unread.push(text);
          run.incomplete(text);
        },
      };
      const all = await readWrites(search.window, noting);
      const sources = granted.filter(({ catalog }) => catalog.name !== except);
      const found = await askEach(sources, noting, CHANGES, async (session, name) => {
        const own = all.filter(({ source }) => source === name);
        return session.changes?.(search, own) ?? inZones(own.map(entryOfWrite), search);
      });
      return { entries: found.flat().sort((a, b) => Date.parse(b.at) - Date.parse(a.at)), unread };
    },
    async runbook(words) {
      return (await askEach(granted, run, RUNBOOKS, async (session) => session.runbook?.(words)))[0];
    },
  };
}

function inZones(entries: TimelineEntry[], { zones }: TimelineSearch): TimelineEntry[] {
  return entries.filter(({ zone }) => zones?.some(({ name }) => name === zone) ?? true);
}

/** Asks every source at once. One that fails is named under the answer. */
async function askEach<Value>(
  sources: ConnectedSource[],
  run: Run,
  part: Phrase,
  ask: (session: Session, name: string) => Promise<Value | undefined>,
): Promise<Value[]> {
  async function askOne({ catalog: { name, title }, reader }: ConnectedSource): Promise<Value | undefined> {
    try {
      return await ask(reader.open(run), name);
    } catch (thrown) {
      const error = thrown instanceof z.ZodError ? unexpectedShape(title, thrown) : thrown;
      if (!(error instanceof OpsError) || run.signal.aborted) throw error;
      run.incomplete({
        en: `Could not read, and so left out: ${part.en} (${title}). ${error.phrase.en}`,
        ko: `조회하지 못해 결과에서 뺐습니다: ${part.ko} (${title}). ${error.phrase.ko}`,
      });
      return undefined;
    }
  }
  return (await Promise.all(sources.map(askOne))).filter((value) => value !== undefined);
}
