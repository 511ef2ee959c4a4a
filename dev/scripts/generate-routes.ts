// Describes every allowed Cloudflare route for `search()`, from the sources that ship in the `cloudflare` package.
// They are machine-written in one layout, so reading them by indentation takes a fraction of a type checker's time.
import { existsSync, globSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ROUTE_CATALOG_FILE, type RouteCatalog } from '../../libs/sources/cloudflare/catalog/route-catalog.ts';
import { readRoutes } from '../../libs/sources/cloudflare/catalog/rules/routes.ts';
import { routeShape } from '../../libs/sources/cloudflare/catalog/rules/template.ts';

const MAX_SUMMARY_LENGTH = 200;
const MAX_FIELDS = 40;
const MAX_VALUES = 6;
const PAGING_PARAMETER = /^(?:page|per_page|cursor|account_id|zone_id)$/;
const GET_METHOD = /title="get (\S+)">.*?href="(.+?)">(\w+)</g;

const sdk = dirname(fileURLToPath(import.meta.resolve('cloudflare')));

interface Method {
  path: string;
  file: string;
  name: string;
}

/** A type's name, with the file and namespace in which it was written. */
interface Reference {
  file: string;
  scope: string;
  text: string;
}

type Member = Reference & { name: string; comment: string };

/** `heritage` is what an alias stands for, or what an interface extends. */
type Declaration = { heritage: Reference; members: Member[] };

function listMethods(): Map<string, Method> {
  const methods = new Map<string, Method>();
  for (const index of globSync('src/resources/*/api.md', { cwd: sdk })) {
    for (const [, route = '', link = '', name = ''] of readFileSync(join(sdk, index), 'utf8').matchAll(GET_METHOD)) {
      for (const scope of ['accounts/{account_id}', 'zones/{zone_id}']) {
        const path = route.replace('{accounts_or_zones}/{account_or_zone_id}', scope);
        methods.set(routeShape(path), { path, file: sourceFile(join(sdk, link)), name });
      }
    }
  }
  return methods;
}

/** Some links still say `x.ts` where the file has become `x/x.ts`. */
function sourceFile(link: string): string {
  const nested = link.replace(/([^/]+)\.ts$/, '$1/$1.ts');
  return existsSync(nested) ? nested : link;
}

const declarationsByFile = new Map<string, Map<string, Declaration>>();

function readDeclarations(file: string): Map<string, Declaration> {
  const declarations = new Map<string, Declaration>();
  const namespaces: string[] = [];
  const source = readFileSync(file, 'utf8');
  const headings = /^( *)export (?:declare )?(namespace|interface|type) (\w+)([^{;]*)(\{\}|[{;])/gm;
  for (const { 0: all, 1: indent = '', 2: kind, 3: name = '', 4: text = '', 5: end, index } of source.matchAll(
    headings,
  )) {
    namespaces.length = indent.length / 2;
    const scope = namespaces.join('.');
    if (kind === 'namespace') {
      namespaces.push(name);
      continue;
    }
    const start = index + all.length;
    const body = end === '{' ? source.slice(start, source.indexOf(`\n${indent}}`, start)) : '';
    const members = [...body.matchAll(/(\/\*\*[^]*?\*\/\s*)?^ +'?([\w.-]+)'?\??:([^;]+);/gm)].map(
      ([, comment = '', member = '', type = '']) => ({ file, scope, text: type, name: member, comment }),
    );
    declarations.set([...namespaces, name].join('.'), { heritage: { file, scope, text }, members });
  }
  return declarations;
}

function lookUp(file: string, scope: string, name: string): Declaration | undefined {
  const declarations = declarationsByFile.get(file) ?? readDeclarations(file);
  declarationsByFile.set(file, declarations);
  const local = declarations.get(`${scope}.${name}`) ?? declarations.get(name);
  const [module, ...inner] = name.split('.');
  if (local || inner.length === 0) return local;
  const from = new RegExp(`^import \\* as ${module} from '(.+)'`, 'm').exec(readFileSync(file, 'utf8'))?.[1];
  return from ? lookUp(join(dirname(file), `${from}.ts`), '', inner.join('.')) : undefined;
}

/** The members of every type that a reference names, so those of a union's variants are merged. */
function membersOf({ file, scope, text }: Reference, visited = new Set<Declaration>()): Member[] {
  const names = text.replaceAll(/'[^']*'/g, '').match(/\b[A-Z][\w.]*/g) ?? [];
  return names.flatMap((name) => {
    const declaration = lookUp(file, scope, name);
    if (!declaration || visited.has(declaration)) return [];
    visited.add(declaration);
    return [...declaration.members, ...membersOf(declaration.heritage, visited)];
  });
}

function parameterNames(member: Member): string[] {
  const parts = membersOf(member);
  if (parts.length > 0) return parts.map((part) => `${member.name}.${part.name}`);
  // A program gives the R2 jurisdiction in the query, and the host makes it a header.
  const name = member.name.replace('cf-r2-', '');
  const values = [...member.text.matchAll(/'([^']+)'/g)].map(([, value]) => value);
  return [values.length > 0 && values.length <= MAX_VALUES ? `${name}=${values.join('|')}` : name];
}

/** The second level is given for as many fields as there is room for. */
function fieldNames(members: Member[]): string[] {
  const nested = Map.groupBy(members, ({ name }) => name);
  let room = MAX_FIELDS - nested.size;
  return [...nested].map(([name, variants]) => {
    const inner = new Set(variants.flatMap((variant) => membersOf(variant)).map((member) => member.name));
    if (inner.size === 0 || inner.size > room) return name;
    room -= inner.size;
    return `${name}{${[...inner].join(',')}}`;
  });
}

function describe({ path, file, name }: Method): RouteCatalog['routes'][number] {
  const signature = new RegExp(`(?:/\\*\\*((?:(?!\\*/)[^])*)\\*/\\s*)?^  ${name}\\(([^]*?)\\): ([^{]+)\\{`, 'm');
  const [, comment = '', parameters = '', result = ''] = signature.exec(readFileSync(file, 'utf8')) ?? [];
  const [prose = ''] = comment.replaceAll(/\s*\n\s*\*/g, '').split('@');
  const query = membersOf({ file, scope: '', text: parameters }).filter(
    (member) =>
      !PAGING_PARAMETER.test(member.name) && !/Path param/.test(member.comment) && !path.includes(`{${member.name}}`),
  );
  return {
    method: 'GET',
    path,
    summary: prose
      .replaceAll(/\[([^\]]*)\]\([^)]*\)/g, '$1')
      .trim()
      .slice(0, MAX_SUMMARY_LENGTH),
    query: [...new Set(query.flatMap(parameterNames))],
    fields: fieldNames(membersOf({ file, scope: '', text: result })),
  };
}

const methods = listMethods();
const routes = readRoutes.flatMap(({ template }) => methods.get(routeShape(template)) ?? []).map(describe);
const catalog: RouteCatalog = { version: 1, routes };

// Renamed into place, so a service that is starting never reads half of it.
const draft = ROUTE_CATALOG_FILE.replace('.generated', `.${process.pid}.generated`);
writeFileSync(draft, JSON.stringify(catalog));
renameSync(draft, ROUTE_CATALOG_FILE);
