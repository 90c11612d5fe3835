import { inspect } from 'node:util';
import type { SerializedError } from './protocol.js';

const maxTextLength = 4000;

/** Accepts any thrown value, errors from other VM contexts and errors that a runner has already serialized. */
export function serializeError(error: unknown): SerializedError {
  try {
    const { name = '', message, stack } = Object(error) as Partial<Error>;
    const parts = stack?.includes(message ?? '') ? [stack] : [message, stack];
    const text = parts.filter(Boolean).join('\n') || (typeof error === 'string' ? error : inspect(error));
    return { name: String(name), text: text.slice(0, maxTextLength) };
  } catch {
    return { name: '', text: 'The thrown value could not be serialized.' };
  }
}
