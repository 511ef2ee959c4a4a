import { ChevronLeft, ChevronRight, Download } from 'lucide-preact';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { useAction } from '../client/action.ts';
import { call } from '../client/api.ts';
import type { TableView } from '../client/views.ts';
import { say } from '../browser/locale.ts';
import { saveFile } from '../browser/save.ts';
import { Note } from './marks.tsx';

const PAGE = 12;
/** A cell longer than this may wrap. A shorter cell stays on one line, and the table scrolls sideways if needed. */
const SHORT_CELL_CHARS = 32;

async function download(path: string, name: string): Promise<void> {
  const { csv } = await call<{ csv: string }>('GET', path);
  saveFile(`${name}.csv`, csv);
}

export function Table({ table, csvPath }: { table: TableView; csvPath?: string }): VNode {
  const { title, columns, rows } = table;
  const [{ filter, first }, show] = useState({ filter: '', first: 0 });
  const { error, run } = useAction();
  const matching = useMemo(() => {
    const wanted = filter.trim().toLowerCase();
    return wanted ? rows.filter((row) => row.some((cell) => cell.toLowerCase().includes(wanted))) : rows;
  }, [rows, filter]);
  const shown = matching.slice(first, first + PAGE);
  const total = matching.length.toLocaleString('en');
  const span = `${(first + 1).toLocaleString('en')}–${(first + shown.length).toLocaleString('en')}`;
  const cellClass = (column: number, cell = ''): string | undefined =>
    columns[column]?.numeric ? 'number' : cell.length > SHORT_CELL_CHARS ? 'long' : undefined;

  return (
    <figure class="panel table">
      {title && <figcaption>{title}</figcaption>}
      <div class="scroll" tabIndex={0}>
        <table>
          <thead>
            <tr>
              {columns.map(({ label }, column) => (
                <th key={column} class={cellClass(column)}>
                  {label}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((row, index) => (
              <tr key={index}>
                {row.map((cell, column) => (
                  <td key={column} class={cellClass(column, cell)}>
                    {cell}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <footer hidden={!csvPath && rows.length <= PAGE}>
        {rows.length > PAGE && (
          <input
            type="search"
            aria-label={say('Filter rows', '행 필터')}
            placeholder={say('Filter rows', '행 필터')}
            onInput={(event) => show({ filter: event.currentTarget.value, first: 0 })}
          />
        )}
        <span class="quiet" aria-live="polite">
          {matching.length > PAGE
            ? say(`${span} of ${total}`, `${total}행 중 ${span}`)
            : say(total === '1' ? '1 row' : `${total} rows`, `${total}행`)}
        </span>
        {matching.length > PAGE && (
          <>
            <button
              class="button bare"
              title={say('Previous rows', '이전 행')}
              disabled={first === 0}
              onClick={() => show({ filter, first: first - PAGE })}
            >
              <ChevronLeft />
            </button>
            <button
              class="button bare"
              title={say('Next rows', '다음 행')}
              disabled={first + PAGE >= matching.length}
              onClick={() => show({ filter, first: first + PAGE })}
            >
              <ChevronRight />
            </button>
          </>
        )}
        {csvPath && (
          <button class="button bare" onClick={() => run(() => download(csvPath, title ?? 'opsgate'))}>
            <Download />
            CSV
          </button>
        )}
      </footer>
      {error && <Note tone="bad">{error.message}</Note>}
    </figure>
  );
}
