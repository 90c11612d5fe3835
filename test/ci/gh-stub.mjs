#!/usr/bin/env node
// `gh api` for the comments of one pull request, kept in a file.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { parseArgs } from 'node:util';

const stringOption = { type: 'string' };
const booleanOption = { type: 'boolean' };
const options = {
  method: { ...stringOption, default: 'GET' },
  field: stringOption,
  jq: stringOption,
  paginate: booleanOption,
  silent: booleanOption,
};
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const state = JSON.parse(fs.readFileSync(process.env.GH_STUB_STATE, 'utf8'));
const request = `${values.method} ${positionals[1]}`;
const sendResponse = (value) =>
  process.stdout.write(execFileSync('jq', ['-r', values.jq], { input: JSON.stringify(value) }));
const readBody = () => fs.readFileSync(/^body=@(.*)/.exec(values.field)[1], 'utf8');

function denyRequest() {
  console.log('{"message":"Resource not accessible by integration"}');
  process.exit(1);
}

if (process.env.GH_TOKEN !== 'job-token' || (state.readOnly && values.method !== 'GET')) denyRequest();
if (request === 'GET user' && state.login) sendResponse({ login: state.login });
else if (request === 'GET repos/shop/fees/issues/7/comments') {
  // The page size is 1, so a caller without --paginate gets only the first comment.
  for (const comment of state.comments.slice(0, values.paginate ? undefined : 1)) sendResponse([comment]);
} else if (request === 'POST repos/shop/fees/issues/7/comments') {
  const user = state.login ? { login: state.login, type: 'User' } : { login: 'github-actions[bot]', type: 'Bot' };
  state.comments.push({ id: 100 + state.comments.length, user, body: readBody() });
} else if (request.startsWith('PATCH repos/shop/fees/issues/comments/')) {
  state.comments.find(({ id }) => request.endsWith(`/${id}`)).body = readBody();
} else denyRequest();
fs.writeFileSync(process.env.GH_STUB_STATE, JSON.stringify(state));
