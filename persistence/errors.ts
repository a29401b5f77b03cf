/** Some DOMExceptions, such as QuotaExceededError, have a name and no message. */
export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message || error.name : String(error);
