import type { BuildOptions, OutputFile } from 'esbuild';

/** What every bundle of the extension is built with. */
export type ChromeOptions = BuildOptions & Required<Pick<BuildOptions, 'outdir' | 'plugins'>>;

export function textOf(outputFiles: OutputFile[], ending: string): string {
  const file = outputFiles.find(({ path }) => path.endsWith(ending));
  if (!file) throw new Error(`The build gave no ${ending} file.`);
  return file.text;
}
