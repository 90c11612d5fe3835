import { z } from 'zod';
import { planFileSchema } from '../core/plan.js';
import { resultsSchema } from '../core/results.js';
import { configFileSchema } from './config.js';

/** The build writes these to dist/schemas. */
export function createJsonSchemas(): Record<string, object> {
  const schemas = { config: configFileSchema, plan: planFileSchema, results: resultsSchema };
  return Object.fromEntries(
    Object.entries(schemas).map(([name, schema]) => [name, z.toJSONSchema(schema, { target: 'draft-7', io: 'input' })]),
  );
}
