import { Download, ExternalLink, ShieldCheck } from 'lucide-preact';
import { Fragment, type VNode } from 'preact';
import { Facts, Note } from '../components/marks.tsx';
import { Plot } from '../components/plot.tsx';
import { Fold } from '../components/states.tsx';
import { Table } from '../components/table.tsx';
import type { ChoiceView, ReplyView } from '../client/views.ts';
import { say } from '../browser/locale.ts';
import { saveFile } from '../browser/save.ts';

/** Facts are shown as tiles when no value is longer than this, since such short values are figures. */
const TILE_CHARS = 14;

interface Props {
  reply: ReplyView;
  /** Where the server has the answer's tables as CSV, if not under the reply's id. */
  path?: string;
  onSuggest?: (text: string) => void;
  onChoose: (choice: ChoiceView) => void;
  /** Called with the number of an offer, from 1. */
  onOffer: (number: number) => void;
}

export function Answer({ reply, path = `/replies/${reply.id}`, onSuggest, onChoose, onOffer }: Props): VNode {
  const { paragraphs, code, facts, plots, offers, choices, tables, file, notices, links, isComplete } = reply;
  const notes = notices.map((notice) => (
    <Note key={notice} tone={isComplete ? 'neutral' : 'warn'}>
      {notice}
    </Note>
  ));
  return (
    <>
      {/* What is missing from the figures is read before them, and not found below a long table. */}
      {!isComplete && notes}
      {paragraphs.map(({ text, questions }, index) => (
        <Fragment key={index}>
          {text && <p class="prose">{text}</p>}
          {questions.length > 0 && (
            <div class="row suggestions">
              {questions.map((question) => (
                <button key={question} class="button" onClick={() => onSuggest?.(question)}>
                  {question}
                </button>
              ))}
            </div>
          )}
        </Fragment>
      ))}
      {code.map((text, index) => (
        <pre key={index}>{text}</pre>
      ))}
      <Facts facts={facts} look={facts.every(({ value }) => value.length <= TILE_CHARS) ? 'tiles' : 'list'} />
      {plots.map((plot, index) => (
        <Plot key={index} plot={plot} />
      ))}
      {offers.length > 0 && (
        <div class="row">
          {offers.map((label, index) => (
            <button key={index} class="button" data-acts onClick={() => onOffer(index + 1)}>
              <ShieldCheck />
              {label}
            </button>
          ))}
        </div>
      )}
      {choices.length > 0 && (
        <div class="row suggestions">
          {choices.map((choice) => (
            <button key={choice.label} class="button" onClick={() => onChoose(choice)}>
              {choice.label}
            </button>
          ))}
        </div>
      )}
      {tables.map((table, index) =>
        table.rows.length > 0 ? (
          <Table key={index} table={table} csvPath={`${path}/tables/${index}`} />
        ) : (
          table.title && <p key={index}>{table.title}</p>
        ),
      )}
      {file && (
        <div class="row">
          <button class="button" onClick={() => saveFile(file.name, file.content)}>
            <Download />
            {file.name}
          </button>
        </div>
      )}
      {isComplete && notes}
      {links.length > 0 && (
        <div class="row">
          {links.map(({ label, url }) => (
            <a key={url} class="button" href={url} target="_blank" rel="noreferrer">
              <ExternalLink />
              {label}
            </a>
          ))}
        </div>
      )}
    </>
  );
}

/** Shows the evidence under an answer: a summary, then collapsed sections for the calls and the code that ran. */
export function Evidence({ reply: { footer, calls, programs } }: { reply: ReplyView }): VNode {
  return (
    <>
      {footer.map((line, index) => (
        <p key={index}>{line}</p>
      ))}
      {calls.rows.length > 0 && (
        <Fold summary={say('Show calls', '호출 보기')}>
          <Table table={calls} />
        </Fold>
      )}
      {programs.length > 0 && (
        <Fold summary={say('Show code', '코드 보기')}>
          {programs.map((program, index) => (
            <pre key={index}>{program}</pre>
          ))}
        </Fold>
      )}
    </>
  );
}
