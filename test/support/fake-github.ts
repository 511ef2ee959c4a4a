// A stand-in for GitHub's API, with repositories that a test can inspect.
import Fastify, { type FastifyReply, type FastifyRequest } from 'fastify';
import { z } from 'zod';

export const GITHUB = { readToken: 'github_pat_reads_only', writeToken: 'github_pat_writes_too', login: 'ops-bot' };

interface Fault {
  method: string;
  /** Without one, the connection is dropped. */
  status?: number;
  message?: string;
  headers?: Record<string, string>;
  /** Do the work first, as when only the response is lost. */
  afterEffect?: boolean;
}

const whole = z.coerce.number().int().positive();
const Paging = z.strictObject({ per_page: whole.max(100).default(30), page: whole.default(1) });
const Listing = Paging.extend({
  state: z.enum(['open', 'closed', 'all']).default('open'),
  direction: z.enum(['asc', 'desc']).default('desc'),
  labels: z.string().min(1).optional(),
  creator: z.string().min(1).optional(),
  since: z.iso.datetime({ precision: 0 }).optional(),
});
const NewIssue = z.strictObject({ title: z.string().min(1).max(256), body: z.string().max(65_536).optional() });
const Update = z.union([
  z.strictObject({ state: z.literal('closed'), state_reason: z.enum(['completed', 'not_planned']) }),
  z.strictObject({ state: z.literal('open'), state_reason: z.literal('reopened') }),
]);

const stamp = (daysAgo = 0) => new Date(Date.now() - daysAgo * 86_400_000).toISOString().replace(/\.\d+/, '');
const refusal = (statusCode: number, message: string) => Object.assign(new Error(message), { statusCode });

function createRepository(name: string, settings: object) {
  const issues: ReturnType<typeof issueOf>[] = [];
  const comments = new Map<number, object[]>();

  function issueOf({ author = 'reporter', labels = [] as string[], daysOld = 0, ...fields }) {
    const number: number = issues.length + 1;
    return {
      number,
      title: `Issue ${number}`,
      body: null as string | null,
      state: 'open',
      state_reason: null as string | null,
      user: { login: author },
      labels: labels.map((label) => ({ name: label })),
      assignees: [],
      comments: 0,
      created_at: stamp(daysOld),
      updated_at: stamp(daysOld),
      closed_at: null as string | null,
      closed_by: null as { login: string } | null,
      html_url: `https://github.test/${name}/issues/${number}`,
      ...fields,
    };
  }

  return {
    settings: { full_name: name, private: true, archived: false, has_issues: true, ...settings },
    issues,
    comments,
    /** A pull request is an issue with `pull_request: {}`. */
    add(fields = {}) {
      issues.push(issueOf(fields));
      return issues.at(-1)!;
    },
    comment(number: number, body: string) {
      const id = ++issues[number - 1].comments;
      comments.set(number, [...(comments.get(number) ?? []), { id, body, user: null, created_at: stamp() }]);
    },
    /** As on GitHub, closing a closed issue succeeds and leaves it closed by whoever did it first. */
    move(number: number, state: string, login: string, state_reason = state === 'open' ? 'reopened' : 'completed') {
      const issue = issues[number - 1];
      const closing = state === 'open' ? { closed_at: null } : { closed_at: stamp(), closed_by: { login } };
      return Object.assign(issue, issue.state !== state && closing, { state, state_reason, updated_at: stamp() });
    },
  };
}

/** A loopback GitHub Enterprise API. It refuses every field, parameter and token that it does not know. */
export async function startFakeGitHub() {
  const repositories = new Map<string, ReturnType<typeof createRepository>>();
  const requests: { method: string; url: string; body: unknown; token: string | undefined }[] = [];
  const faults: Fault[] = [];
  const server = Fastify({ forceCloseConnections: true });

  function admit({ method, url, body, headers }: FastifyRequest) {
    const token = /^(?:token|bearer) (.+)/i.exec(headers.authorization ?? '')?.[1];
    requests.push({ method, url, body, token });
    if (token !== GITHUB.readToken && token !== GITHUB.writeToken) throw refusal(401, 'Bad credentials');
    if (!headers['user-agent']) throw refusal(403, 'Request forbidden by administrative rules');
    if (headers['x-github-api-version'] !== '2022-11-28') throw refusal(400, 'Unsupported API version');
    if (method !== 'GET' && token !== GITHUB.writeToken)
      throw refusal(403, 'Resource not accessible by personal access token');
  }

  function route(method: string, path: string, answer: (request, reply: FastifyReply) => unknown) {
    server.route({
      method,
      url: `/api/v3${path}`,
      handler(request, reply) {
        admit(request);
        const at = faults.findIndex((fault) => fault.method === method);
        if (at < 0) return answer(request, reply);
        const [{ status, message = 'Server Error', headers = {}, afterEffect }] = faults.splice(at, 1);
        if (afterEffect) answer(request, reply);
        if (status) return reply.code(status).headers(headers).send({ message });
        return void reply.hijack().raw.destroy();
      },
    });
  }

  function found<Thing>(thing: Thing | undefined) {
    if (thing) return thing;
    throw refusal(404, 'Not Found');
  }
  function valid<Data>(schema: z.ZodType<Data>, given: unknown) {
    const { data, error } = schema.safeParse(given);
    if (error) throw refusal(422, `Validation Failed: ${z.prettifyError(error)}`);
    return data;
  }
  const repositoryOf = ({ params }) => found(repositories.get(`${params.owner}/${params.repo}`.toLowerCase()));
  const issueAt = (request) => found(repositoryOf(request).issues[request.params.number - 1]);

  /** GitHub's links name a repository by its id. */
  function paged(rows: object[], { page, per_page }: z.infer<typeof Paging>, { query }, reply: FastifyReply) {
    const next = new URLSearchParams({ ...query, page: page + 1 });
    if (rows.length > page * per_page)
      reply.header('link', `<${server.listeningOrigin}/api/v3/repositories/1/issues?${next}>; rel="next"`);
    return rows.slice((page - 1) * per_page, page * per_page);
  }

  const ISSUES = '/repos/:owner/:repo/issues';
  route('GET', '/user', ({ headers }) => ({
    login: headers.authorization.endsWith(GITHUB.writeToken) ? GITHUB.login : 'reader',
  }));
  route('GET', '/repos/:owner/:repo', (request) => repositoryOf(request).settings);
  route('GET', ISSUES, (request, reply) => {
    const { state, direction, labels, creator, since = '', ...paging } = valid(Listing, request.query);
    const rows = repositoryOf(request)
      .issues.filter((issue) => [issue.state, 'all'].includes(state) && issue.updated_at >= since)
      .filter((issue) => (labels?.split(',') ?? []).every((label) => issue.labels.some(({ name }) => name === label)))
      .filter(({ user }) => creator === undefined || user.login === creator)
      .map((issue) => ({ ...issue, closed_by: undefined }));
    return paged(direction === 'asc' ? rows : rows.reverse(), paging, request, reply);
  });
  route('GET', `${ISSUES}/:number`, issueAt);
  route('GET', `${ISSUES}/:number/comments`, (request, reply) =>
    paged(
      repositoryOf(request).comments.get(issueAt(request).number) ?? [],
      valid(Paging, request.query),
      request,
      reply,
    ),
  );
  route('POST', ISSUES, (request, reply) => {
    const { title, body } = valid(NewIssue, request.body);
    reply.code(201);
    return repositoryOf(request).add({ title, body: body || null, author: GITHUB.login });
  });
  route('PATCH', `${ISSUES}/:number`, (request) => {
    const { state, state_reason } = valid(Update, request.body);
    return repositoryOf(request).move(issueAt(request).number, state, GITHUB.login, state_reason);
  });
  await server.listen({ host: '127.0.0.1', port: 0 });

  return {
    env: {
      GITHUB_BASE_URL: `${server.listeningOrigin}/api/v3`,
      GITHUB_READ_TOKEN: GITHUB.readToken,
      GITHUB_WRITE_TOKEN: GITHUB.writeToken,
    },
    requests,
    writes: () => requests.filter(({ method }) => method !== 'GET'),
    /** Makes an empty repository, in place of any with that name, and forgets the requests so far. */
    repository(name: string, settings = {}) {
      requests.length = 0;
      repositories.set(name, createRepository(name, settings));
      return repositories.get(name)!;
    },
    /** Makes the next request with this method fail. */
    fail: (fault: Fault) => void faults.push(fault),
    stop: () => server.close(),
  };
}
