export const common = `# Cloudflare
Prefer a recipe and filter, join or add its data: recipes page, batch and split windows. Await every call.
- Zone recipes take zone: 'example.com', or zones: [names] or 'all'. Omit both if the question names no zone. Their data also has scope: {zones, failed} (names); a failed zone has no rows and is never zero.
- Analytics recipes given a host (zone: 'api.example.com') count that host alone.
- Window: hours, or from and to, as in {zone, ...time.day(-1)}; 24 hours by default. top is the number of rows.
Where no recipe fits:
- cloudflare.zone(name) gives {id,name,plan}; accountId is a constant.
- cloudflare.list(path, query, fields) gives the rows of every page; fields is like ['name','plan.name'].
- cloudflare.request({method:'GET', path, query}) gives the envelope; read .result.
- cloudflare.graphql(query, variables) gives data; read .viewer. Every dataset needs a time filter and a limit (10000 at most).
Never invent an id, path or field: search('load balancer pools') finds routes.
Never call a recipe once per zone: pass zones. For other calls over many zones use Promise.all.
Never read a nested API field without ?. (rows differ).
Bytes are data transfer (전송량), never bandwidth.`;
