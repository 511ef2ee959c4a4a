// The recorder collects the evidence of all runs of one request. Programs cannot reach the recorder, so they cannot
// edit or hide evidence.
import type { Phrase } from '#libs/base';
import type { Gate } from '#libs/gate';
import {
  combineEvidence,
  emptyEvidence,
  type SourceCall,
  type Evidence,
  type ReplyBody,
  type Request,
} from '#libs/messages';
import type { People } from '#libs/privacy';
import { evidenceWithoutPeople } from './people.ts';

/** How the answer is made: its route, recipe, form and programs. The reply includes these even when the request fails. */
export type Method = Pick<ReplyBody, 'route' | 'recipe' | 'form' | 'programs'>;

interface Recording {
  method: Method;
  evidence: Evidence;
  /** The calls that the answer is based on. The calls of discarded runs are left out. */
  usedCalls: SourceCall[];
}

export interface Recorder {
  begin(method: Method): void;
  /** Adds a program that the answer comes from. A model or the team wrote the program. */
  addProgram(code: string): void;
  watch(gate: Gate): void;
  /** Marks a run as unused by the answer. Its calls stay in the evidence, but its notices and time windows do not. */
  discard(gate: Gate): void;
  /** Notes that a program got something from a source, even if a cache answered. */
  noteReading(): void;
  hasRead(): boolean;
  /** Adds a notice under the answer. */
  notice(text: Phrase): void;
  /** Adds a notice, and marks the answer as incomplete. */
  incomplete(text: Phrase): void;
  read(): Recording;
}

export function openRecorder({ asOf, language }: Request, people: People): Recorder {
  /** Each gate, and whether the answer uses its run. */
  const gates = new Map<Gate, boolean>();
  const own = emptyEvidence(asOf);
  let method: Method = {};
  let hasRead = false;

  return {
    begin: (begun) => void (method = begun),
    addProgram: (code) => void (method = { ...method, programs: [...(method.programs ?? []), code] }),
    watch: (gate) => void gates.set(gate, true),
    discard: (gate) => void gates.set(gate, false),
    noteReading: () => void (hasRead = true),
    hasRead: () => hasRead,
    notice: (text) => void own.notices.push(text[language]),
    incomplete(text) {
      own.notices.push(text[language]);
      own.complete = false;
    },
    read() {
      const runs = [...gates].map(([gate, isUsed]) => ({
        seen: evidenceWithoutPeople(people, gate.evidence()),
        isUsed,
      }));
      const parts = runs.map(({ seen, isUsed }) =>
        isUsed ? seen : { ...emptyEvidence(asOf), calls: seen.calls, personalSources: seen.personalSources },
      );
      return {
        method,
        evidence: combineEvidence(emptyEvidence(asOf), ...parts, own),
        usedCalls: runs.flatMap(({ seen, isUsed }) => (isUsed ? seen.calls : [])),
      };
    },
  };
}
