// Lists and reads the pages in the runbook folder, and never a file outside it.
import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { promisify } from 'node:util';
import pMap from 'p-map';
import { OpsError, refusal } from '#libs/base';
import { parsePage, type Page } from './page.ts';

// Over thousands of files, these wrappers use far less processor time than the same functions from `fs/promises`.
const realpath = promisify(fs.realpath.native);
const stat = promisify(fs.stat);
const open = promisify(fs.open);
const fstat = promisify(fs.fstat);
const readFile = promisify(fs.readFile);
const close = promisify(fs.close);

export const FILES_AT_ONCE = 64;
const MAX_PAGES = 20_000;
const MAX_ENTRIES = 200_000;
const MAX_FOLDER_MB = 50;
const MAX_PAGE_KB = 500;

const MARKDOWN = /\.(?:md|mdx|markdown)$/i;

/** Whether to skip a file or folder: `node_modules`, and any name that starts with a dot, such as `..` and `.git`. */
const isHidden = (name: string): boolean => name.startsWith('.') || name === 'node_modules';

/**
 * Resolves the folder's real path. Call it for every read, because the folder may be a symbolic link that is moved to
 * each new checkout.
 */
export const resolveRoot = (directory: string): Promise<string> => realpath(directory).catch(unreadableFolder);

/** The id of every page, with a stamp that changes when the page does. Linked directories are not entered. */
export async function listPages(root: string): Promise<Map<string, string>> {
  const ids: string[] = [];
  const folders = [''];
  let seen = 0;
  for (const folder of folders) {
    const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(unreadableFolder);
    for (const entry of entries.filter(({ name }) => !isHidden(name))) {
      if (entry.isDirectory()) folders.push(`${folder}${entry.name}/`);
      else if (MARKDOWN.test(entry.name)) ids.push(folder + entry.name);
    }
    if (ids.length > MAX_PAGES || (seen += entries.length) > MAX_ENTRIES) throw tooLarge();
  }

  let bytes = 0;
  async function stamp(id: string): Promise<[string, string]> {
    const { ino, size = 0, ctimeMs } = (await stat(join(root, id)).catch(() => undefined)) ?? {};
    if (size <= MAX_PAGE_KB * 1_000) bytes += size;
    return [id, `${ino} ${size} ${ctimeMs}`];
  }
  const stamps = new Map(await pMap(ids, stamp, { concurrency: FILES_AT_ONCE }));
  if (bytes > MAX_FOLDER_MB * 1_000_000) throw tooLarge();
  return stamps;
}

/** Reads a Markdown file that is inside the folder once every link is resolved, and nothing else. */
export async function readPage(root: string, id: string): Promise<Page> {
  if (!MARKDOWN.test(id) || id.split(/[\\/]/).some((name) => name === '' || isHidden(name))) throw noPage(id);
  // macOS stores Korean file names in decomposed Unicode (NFD), but people type the composed form (NFC). Try both.
  const spellings = [...new Set([id, id.normalize('NFC'), id.normalize('NFD')])];
  const path = await Promise.any(spellings.map((name) => realpath(join(root, name)))).catch(() => undefined);
  if (!path || !MARKDOWN.test(path) || relative(root, path).split(sep)[0] === '..') throw noPage(id);

  const bytes = await readBytes(path, id);
  // UTF-16 without a byte order mark can pass as UTF-8. The NUL bytes in its letters give it away.
  if (bytes && isUtf8(bytes) && !bytes.includes(0)) return parsePage(id, new TextDecoder().decode(bytes));
  throw new OpsError(
    {
      en: `${id} is not UTF-8 text of at most ${MAX_PAGE_KB} kB. Split it, or save it as UTF-8.`,
      ko: `${id} 문서는 ${MAX_PAGE_KB}kB 이하의 UTF-8 텍스트가 아닙니다. 나누거나 UTF-8로 저장해 주세요.`,
    },
    { code: 'page_unreadable' },
  );
}

/** Reads a file's bytes. Returns undefined if the file is too large. */
async function readBytes(path: string, id: string): Promise<Buffer | undefined> {
  const { O_RDONLY, O_NOFOLLOW, O_NONBLOCK } = fs.constants;
  // Without O_NONBLOCK, opening a named pipe would wait for ever.
  const file = await open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK).catch(() => {
    throw noPage(id);
  });
  try {
    const stats = await fstat(file);
    if (!stats.isFile()) throw noPage(id);
    return stats.size <= MAX_PAGE_KB * 1_000 ? await readFile(file) : undefined;
  } finally {
    await close(file);
  }
}

/** The error is the same whether or not such a file exists outside the folder, so it gives nothing away. */
function noPage(id: string): OpsError {
  return new OpsError(
    {
      en: `There is no page ${id} in the runbook folder. Use an id that docs.search gave.`,
      ko: `런북 폴더에 ${id} 문서가 없습니다. docs.search가 반환한 id를 사용하세요.`,
    },
    { code: 'page_missing' },
  );
}

function unreadableFolder({ code }: NodeJS.ErrnoException): never {
  throw refusal('folder_unreadable', {
    en: `The runbook folder, or a folder in it, cannot be read (${code}). An admin should check RUNBOOKS_DIR.`,
    ko: `런북 폴더나 그 하위 폴더를 읽을 수 없습니다(${code}). 관리자가 RUNBOOKS_DIR 설정을 확인해야 합니다.`,
  });
}

function tooLarge(): OpsError {
  const [pages, files] = [MAX_PAGES.toLocaleString('en'), MAX_ENTRIES.toLocaleString('en')];
  return refusal('folder_too_large', {
    en: `The runbook folder may hold ${pages} pages, ${MAX_FOLDER_MB} MB of Markdown and ${files} files, and it holds more. An admin should point RUNBOOKS_DIR at a smaller one.`,
    ko: `런북 폴더는 문서 ${pages}개, 마크다운 ${MAX_FOLDER_MB}MB, 파일 ${files}개까지 지원하는데 이를 넘었습니다. 관리자가 RUNBOOKS_DIR을 더 작은 폴더로 지정해야 합니다.`,
  });
}
