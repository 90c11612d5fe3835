export type { SessionResult } from './controller.js';
export type { Services } from './services.js';
export type { SessionInput } from './state.js';

/**
 * Imports the TUI with NODE_ENV=production, because React's development build is several times slower, and without
 * DEV, which makes Ink load developer tools. Both are then restored, because the user's tests inherit them.
 */
export async function loadTui(): Promise<typeof import('./session.js')> {
  const originalValues = { NODE_ENV: process.env.NODE_ENV, DEV: process.env.DEV };
  process.env.NODE_ENV = 'production';
  delete process.env.DEV;
  try {
    return await import('./session.js');
  } finally {
    for (const [name, value] of Object.entries(originalValues)) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
  }
}
