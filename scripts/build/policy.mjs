import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';

/** Node 20 cannot import TypeScript, so the generator is bundled first. */
export async function writeManagedSchema(extensionDir) {
  const { outputFiles } = await build({
    entryPoints: ['scripts/build/managed-schema.ts'],
    bundle: true,
    format: 'esm',
    write: false,
  });
  const source = encodeURIComponent(outputFiles[0].text);
  const { managedSchema } = await import(`data:text/javascript,${source}`);
  const path = join(extensionDir, 'managed-schema.json');
  await writeFile(path, JSON.stringify(managedSchema(), null, 2));
}
