import type { Request } from '#libs/messages';

/**
 * A request may resume an earlier one, which may itself have resumed another. Returns that chain of earlier requests,
 * newest first. Each service keeps requests in its own store, so `find` looks one up by its id. The chain ends at a
 * request that is no longer stored.
 */
export async function resumedRequests(
  { revisits }: Request,
  find: (id: string) => Promise<{ request: Request } | undefined>,
): Promise<Request[]> {
  const earlier = revisits?.to === 'resume' && (await find(revisits.id));
  return earlier ? [earlier.request, ...(await resumedRequests(earlier.request, find))] : [];
}
