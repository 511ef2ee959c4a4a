import type { Phrase } from '#libs/base';
import type { Gate } from '#libs/gate';
import { combineEvidence, emptyEvidence, type Call, type Evidence, type ReplyBody, type Request } from '#libs/messages';
import type { People } from '#libs/privacy';
import { evidenceWithoutPeople } from './people.ts';

/** How an answer is made. A failure reports it too. */
export type Method = Pick<ReplyBody, 'route' | 'recipe' | 'programs'>;

interface Entries {
  method: Method;
  evidence: Evidence;
  /** The calls of the runs that the answer stands on. */
  standingCalls: Call[];
}

/** What the host has seen of one request, for its reply. */
export interface Logbook {
  begin(method: Method): void;
  /** A model's or the team's program that the answer comes from. */
  addProgram(code: string): void;
  watch(gate: Gate): void;
  /** For a run that failed and is tried again: its calls stay on record, its notices and windows go. */
  discard(gate: Gate): void;
  /** A program has got something from a source, if only from a cache. */
  noteReading(): void;
  hasRead(): boolean;
  /** The host's own remark under the answer. */
  notice(text: Phrase): void;
  /** Likewise, and it marks the answer incomplete. */
  incomplete(text: Phrase): void;
  read(): Entries;
}

export function openLogbook({ asOf, language }: Request, people: People): Logbook {
  /** Each gate, and whether the answer stands on its run. */
  const gates = new Map<Gate, boolean>();
  const remarks = emptyEvidence(asOf);
  let method: Method = {};
  let hasRead = false;

  return {
    begin: (begun) => void (method = begun),
    addProgram: (code) => void (method = { ...method, programs: [...(method.programs ?? []), code] }),
    watch: (gate) => void gates.set(gate, true),
    discard: (gate) => void gates.set(gate, false),
    noteReading: () => void (hasRead = true),
    hasRead: () => hasRead,
    notice: (text) => void remarks.notices.push(text[language]),
    incomplete(text) {
      remarks.notices.push(text[language]);
      remarks.complete = false;
    },
    read() {
      const runs = [...gates].map(([gate, stands]) => ({
        seen: evidenceWithoutPeople(people, gate.evidence()),
        stands,
      }));
      const parts = runs.map(({ seen, stands }) =>
        stands ? seen : { ...emptyEvidence(asOf), calls: seen.calls, personalSources: seen.personalSources },
      );
      return {
        method,
        evidence: combineEvidence(emptyEvidence(asOf), ...parts, remarks),
        standingCalls: runs.flatMap(({ seen, stands }) => (stands ? seen.calls : [])),
      };
    },
  };
}
