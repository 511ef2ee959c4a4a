// Lets one source's form draw on the other sources that the asker is granted, and on opsgate's own writes.
import { z } from 'zod';
import { OpsError, type Phrase, type Window } from '#libs/base';
import {
  entryOfWrite,
  type Mitigation,
  type Others,
  type OwnWrite,
  type Run,
  type Session,
  type TimelineEntry,
  type TimelineSearch,
} from '#libs/sources/kit';
import { unexpectedShape, type ConnectedSource } from '../sources.ts';
import type { ReadSignals } from './own-signals.ts';

const CHANGES = { en: 'changes', ko: '변경 사항' };
const RUNBOOKS = { en: 'runbooks', ko: '런북' };

/** Reads opsgate's own writes to every source. What it cannot read goes to `run.incomplete`. */
export type ReadWrites = (window: Window, run: Run) => Promise<OwnWrite[]>;

export function openOthers(
  granted: ConnectedSource[],
  readWrites: ReadWrites,
  run: Run,
  readSignals?: ReadSignals,
): Others {
  /** A renewal only moved the end of a timed change, and so changed nothing in its source. */
  const readSent: ReadWrites = async (...args) => (await readWrites(...args)).filter(({ timed }) => !timed?.isRenewal);

  async function writes(source: string, window: Window): Promise<OwnWrite[]> {
    run.requireGrant(source);
    return (await readSent(window, run)).filter((write) => write.source === source);
  }

  return {
    writes,
    async changes(search, except) {
      const { noting, unread } = notingGaps(run);
      const all = await readSent(search.window, noting);
      const sources = granted.filter(({ catalog }) => catalog.name !== except);
      const found = await askEach(sources, noting, CHANGES, async (session, name) => {
        const own = all.filter(({ source }) => source === name);
        return session.changes?.(search, own) ?? inZones(own.map(entryOfWrite), search);
      });
      return { entries: found.flat().sort((a, b) => Date.parse(b.at) - Date.parse(a.at)), unread };
    },
    async records(window) {
      const { noting, unread } = notingGaps(run);
      const [all, signals = []] = await Promise.all([readWrites(window, noting), readSignals?.(window, noting)]);
      const isShown = (write: OwnWrite): write is Mitigation =>
        write.timed !== undefined && granted.some(({ catalog }) => catalog.name === write.source);
      return { signals, mitigations: all.filter(isShown), unread };
    },
    async runbook(words) {
      return (await askEach(granted, run, RUNBOOKS, async (session) => session.runbook?.(words)))[0];
    },
  };
}

/** Gives a run that also collects, in `unread`, what it is told could not be read. */
function notingGaps(run: Run): { noting: Run; unread: Phrase[] } {
  const unread: Phrase[] = [];
  function incomplete(text: Phrase): void {
    unread.push(text);
    run.incomplete(text);
  }
  return { noting: { ...run, incomplete }, unread };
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
