/** Secret wherever they stand in a name, once case and punctuation are gone. */
const SECRET_PARTS = new RegExp(
  [
    'pass(?:word|wd|phrase|code)|secret(?!ar)|token|credential|authorization|bearer|signature|cookie',
    '(?:api|app|access|private|auth|license|signing|encryption|subscription|^rl|sess(?:ion)?)key',
    'sess(?:ion)?(?:id|state)|[cx]srf|jwt|saml(?:response|request)|codeverifier|clientassertion',
    '(?:auth|access|verification|security|recovery|reset|device|oob|otp|mfa|2fa|^pin)code',
    'card(?:num|no$)|creditcard|ccnum|(?:userpass|pwd|wpnonce)$',
  ].join('|'),
);

/** Secret only as a name's last word: `api_key` and `userPin`, but not `keyword` or `spin`. */
const SECRET_WORDS = new Set(
  'key sid sig auth pwd pw pass pin otp totp cvv cvc ssn session nonce hmac'.split(' '),
);

/** `TokenExpiredError: jwt expired` names an error, and what follows is its message. */
const ERROR_NAME = /[a-z](?:Error|Exception)$/;

export type NameTest = (name: string) => boolean;

const compact = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** Both readings, as `userPin` has two words and `PiN` has one. */
function lastWords(name: string): string[] {
  const last = name.match(/[a-z]+/gi)?.at(-1) ?? '';
  return [last, last.split(/(?<=[a-z])(?=[A-Z])/).at(-1) ?? ''].map((word) => word.toLowerCase());
}

const MAX_REMEMBERED_NAMES = 2000;

/** `extraNames` are the user's own. They count wherever they stand in a name. */
export function secretNameTest(extraNames: string[]): NameTest {
  const extras = extraNames.map(compact).filter(Boolean);
  // A snapshot asks about the same few attribute names tens of thousands of times.
  const verdicts = new Map<string, boolean>();
  return (name) => {
    let isSecret = verdicts.get(name);
    if (isSecret === undefined) {
      const letters = compact(name);
      isSecret =
        (SECRET_PARTS.test(letters) && !ERROR_NAME.test(name)) ||
        lastWords(name).some((word) => SECRET_WORDS.has(word)) ||
        extras.some((extra) => letters.includes(extra));
      if (verdicts.size >= MAX_REMEMBERED_NAMES) verdicts.clear();
      verdicts.set(name, isSecret);
    }
    return isSecret;
  };
}
