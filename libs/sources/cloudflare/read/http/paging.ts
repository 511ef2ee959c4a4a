import { isDeepStrictEqual } from 'node:util';
import pMap from 'p-map';
import { isRecord, OpsError, type Phrase } from '#libs/base';
import type { CallClass, Run } from '#libs/sources/kit';
import { classify, type Read, type RestRead } from '../../catalog/rules/index.ts';
import type { Connection } from './connection.ts';
import type { Envelope } from './envelope.ts';
import { NOTICES } from './notices.ts';

const MAX_PAGES = 200;
const MAX_ROWS = 100_000;
const CONCURRENT_PAGES = 8;
/** Pages beyond this number count as a scan, and so give way to small reads, even if the caller did not set `bulk`. */
const SMALL_PAGES = 10;
/** The smallest page size that every paged route accepts. */
export const SMALLEST_PAGE = 5;
/** The fields that hold the rows, for lists whose result is an object and not an array. */
const ROW_FIELDS = ['buckets', 'domains', 'items', 'deployments', 'schedules', 'rules'];

export interface Listing {
  rows: unknown[];
  /** Why the rows may not be the whole list. */
  gaps: Phrase[];
}

export interface ListOptions {
  bulk?: boolean | undefined;
  /** Stop once there are this many rows. */
  limit?: number | undefined;
}

/** Returns the rows of a page, or undefined when the result is not a list. */
export function pageRows({ result }: Envelope): unknown[] | undefined {
  if (result === null) return [];
  if (!isRecord(result)) return Array.isArray(result) ? result : undefined;
  const rows = ROW_FIELDS.map((field) => result[field]).find((value) => Array.isArray(value));
  // An empty list can be null or left out, as in a ruleset whose last rule was removed.
  const isEmpty = 'phase' in result || Object.keys(result).every((field) => ROW_FIELDS.includes(field));
  return rows ?? (isEmpty ? [] : undefined);
}

function nextCursor({ result_info: info }: Envelope): string | undefined {
  return info?.cursor || info?.cursors?.after || undefined;
}

function countPages(page: Envelope): number | undefined {
  const { total_pages: pages, total_count: total, per_page: stated } = page.result_info ?? {};
  if (pages) return pages;
  const given = pageRows(page)?.length;
  const size = stated ?? given;
  if (!total || !size) return undefined;
  return given === total ? 1 : Math.ceil(total / size);
}

/** Whether a numbered page is full. Without totals or a cursor, a full page is the only sign of more rows. */
function isFullPage({ route, query }: RestRead, page: Envelope): boolean {
  const isNumbered = route.paging?.numbered ?? Boolean(page.result_info?.page);
  const size = page.result_info?.per_page ?? Number(query.per_page?.[0] ?? 100);
  return isNumbered && size > 0 && pageRows(page)?.length === size;
}

export function hasOtherPages(read: RestRead, page: Envelope): boolean {
  const pageCount = countPages(page);
  return nextCursor(page) !== undefined || (pageCount === undefined ? isFullPage(read, page) : pageCount > 1);
}

/** Reads a list from its start, whatever its style of paging. Each page passes the gate as a call of its own. */
export async function readList(
  run: Run,
  connection: Connection,
  classified: CallClass<Read>,
  { bulk = false, limit = Infinity }: ListOptions = {},
): Promise<Listing> {
  if (classified.class !== 'read' || classified.read.kind !== 'rest') {
    // Hand the forbidden call to the gate, which throws and puts the attempt in the audit log.
    await connection.call(run, classified, bulk);
    return notAList(classified.summary);
  }
  const read = fromStart(classified.read, limit);
  const { path, query, jurisdiction } = read;
  const fetchPage = (position: object, isScan: boolean): Promise<Envelope> =>
    connection.call(run, classify({ path, query: { ...query, ...position, jurisdiction } }), bulk || isScan);
  const rowsIn = (page: Envelope): unknown[] => pageRows(page) ?? notAList(path);

  const first = await fetchPage({}, false);
  let rows = rowsIn(first);
  const wanted = Math.min(limit, MAX_ROWS);
  const gaps: Phrase[] = [];
  let hasMore: boolean;

  const pageCount = nextCursor(first) ? undefined : countPages(first);
  if (pageCount !== undefined && rows.length > 0) {
    const lastPage = Math.min(pageCount, MAX_PAGES, Math.ceil(wanted / rows.length));
    const numbers = Array.from({ length: lastPage - 1 }, (_, index) => index + 2);
    const later = await pMap(numbers, (page) => fetchPage({ page }, page > SMALL_PAGES), {
      concurrency: CONCURRENT_PAGES,
    });
    rows = rows.concat(later.flatMap(rowsIn));
    hasMore = lastPage < pageCount;
    if (later.some((page) => page.result_info?.total_count !== first.result_info?.total_count)) {
      gaps.push(NOTICES.listChanged(path));
    }
  } else {
    const positionAfter = (page: Envelope, number: number): object | undefined => {
      const cursor = nextCursor(page);
      if (cursor) return { cursor };
      return !nextCursor(first) && isFullPage(read, page) ? { page: number + 1 } : undefined;
    };
    const visited = new Set<string>();
    let position = positionAfter(first, 1);
    // Stop if a cursor repeats, because following it would repeat rows forever.
    for (let number = 2; position && rows.length < wanted && number <= MAX_PAGES; number++) {
      if (visited.has(JSON.stringify(position))) break;
      visited.add(JSON.stringify(position));
      const page = await fetchPage(position, number > SMALL_PAGES);
      // A route that takes no page number gives its whole list again.
      const isRepeat = 'page' in position && isDeepStrictEqual(rowsIn(page), rowsIn(first));
      if (!isRepeat) rows = rows.concat(rowsIn(page));
      position = isRepeat ? undefined : positionAfter(page, number);
    }
    hasMore = position !== undefined;
  }

  if (hasMore && rows.length < limit) gaps.push(NOTICES.listCut(path, rows.length));
  return { rows: rows.slice(0, limit), gaps };
}

/**
 * Resets a read to the list's first page. The caller's page number and size are replaced, because they are often out of
 * range and the whole list is wanted.
 */
function fromStart(read: RestRead, limit: number): RestRead {
  const { page: _page, cursor: _cursor, per_page: _size, ...query } = read.query;
  const { paging } = read.route;
  if (paging)
    query[paging.sizeParameter ?? 'per_page'] = [String(Math.min(paging.size, Math.max(limit, SMALLEST_PAGE)))];
  return { ...read, query };
}

function notAList(path: string): never {
  throw new OpsError(
    {
      en: `${path} did not return a list. Read one object with cloudflare.request.`,
      ko: `${path} 응답이 목록이 아닙니다. 단일 객체는 cloudflare.request로 조회하세요.`,
    },
    { code: 'cloudflare_not_a_list' },
  );
}
