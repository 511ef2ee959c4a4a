import { writeFileSync } from 'node:fs';
import { editorSchema } from '#libs/config';
import { catalogs } from '#libs/connectors';
import { shipped } from '#libs/shipped';

writeFileSync(shipped('opsgate.schema.json'), `${JSON.stringify(editorSchema(catalogs), null, 2)}\n`);
