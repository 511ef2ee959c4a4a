export const common = `# Cloudflare
Prefer a recipe and filter, join or add its data: recipes page, batch and split windows. Await every call.
- Zone recipes take zone: 'example.com', or zones: [names] or 'all'. Omit both if the question names no zone. Their data also has scope: {zones, failed} (names, in punycode); a failed zone has no rows and is never zero. To pick zones by plan or status, recipes.zones.list() gives {zones:[{zone,id,status,paused,plan}]}.
- Analytics recipes given a host (zone: 'api.example.com') count that host alone. filter narrows them by the dimensions that their sheet lists: {clientCountryName:'KR', edgeResponseStatus_geq:500}; suffixes are _geq _gt _leq _lt _neq _in _notin _like ('/api/%').
- Window: hours, or from and to, as in {zone, ...time.day(-1)}; 24 hours by default. top is the number of rows, up to 1000; rankings default to 10, so raise it before filtering.
Where no recipe fits:
- cloudflare.zone(name) gives the API's zone, with id; accountId is a constant.
- cloudflare.list(path, query, fields) gives the rows of every page. Always name the fields you use: ['name','plan.name'].
- cloudflare.request({method:'GET', path, query}) gives the envelope; read .result.
- cloudflare.graphql(query, variables) gives data; read .viewer. Every dataset needs a time filter and a limit (10000 at most).
Other lists, under /accounts/{id}/: workers/scripts, pages/projects, cfd_tunnel, load_balancers/pools, gateway/lists. Under /zones/{id}/: load_balancers, workers/routes.
Never invent an id, path or field: search('load balancer pools') finds routes.
Never copy scope or window into your answer: the operator is shown both.
Never call a recipe once per zone: pass zones. For other calls over many zones use Promise.all.
Never read a nested API field without ?. (rows differ).
Bytes are data transfer (전송량), never bandwidth.`;
