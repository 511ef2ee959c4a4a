// Matches a path to a route's template, such as `/zones/{zone}/dns_records/{id}`.
const IDENTIFIER = /^[a-z\d][\w-]{0,63}$/i;

/** What each kind of parameter accepts. None admits a separator, a percent sign or a dot segment. */
const PARAMETERS: Record<string, RegExp> = {
  '{zone}': IDENTIFIER,
  '{account}': IDENTIFIER,
  // Ids are hex, UUIDs or numbers. A word in an id's place names another route, as in `dns_records/export`.
  '{id}': /^(?:[a-f]{32}|(?!v\d$)(?=.*\d)[a-z\d][\w-]{0,63})$/i,
  '{name}': /^\w[\w.-]{0,252}$/,
  '{phase}': /^[a-z\d_]{1,64}$/,
  // Zaraz keeps its tools' credentials under the settings prefix.
  '{setting}': /^(?!zaraz)[a-z\d_]{1,64}$/,
};

export interface Match {
  /** The path, rebuilt from the template. It is never copied from the caller's path. */
  path: string;
  zoneId: string | undefined;
  accountId: string | undefined;
}

export type Matcher = (segments: string[]) => Match | undefined;

export function compileTemplate(template: string): Matcher {
  const parts = template.split('/').slice(1);
  return (segments) => {
    if (segments.length !== parts.length) return undefined;
    const built: string[] = [];
    for (const [index, part] of parts.entries()) {
      const segment = segments[index] ?? '';
      const parameter = PARAMETERS[part];
      if (parameter ? !parameter.test(segment) : segment !== part) return undefined;
      built.push(parameter ? encodeURIComponent(segment) : part);
    }
    return {
      path: `/${built.join('/')}`,
      zoneId: built[parts.indexOf('{zone}')],
      accountId: built[parts.indexOf('{account}')],
    };
  };
}

/** Strips the parameter names from a template, so that it can be compared with the SDK's spelling of the same route. */
export function routeShape(template: string): string {
  return template.replaceAll(/\{\w*\}/g, '{}');
}
