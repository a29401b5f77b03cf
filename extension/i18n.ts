export type Translate<Strings> = (
  key: keyof Strings & string,
  ...substitutions: (string | number)[]
) => string;

/** Looks up the keys of one `strings.json`, whose type keeps a misspelt key from compiling. */
export function translator<Strings>(): Translate<Strings> {
  return (key, ...substitutions) => chrome.i18n.getMessage(key, substitutions.map(String));
}
