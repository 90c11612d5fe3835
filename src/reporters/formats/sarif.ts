import type { MutantResult, Results } from '../../core/results.js';
import { formatFinding, getFingerprint, getOperatorName, isFinding } from '../findings.js';
import { formatJson } from '../format.js';
import type { Reporter } from '../reporter.js';
import { listRunFailures } from '../summary.js';

/** In a SARIF message, braces mark a placeholder and square brackets a link. */
function createMessage(text: string): { text: string } {
  return { text: text.replace(/[{}]/g, '$&$&').replace(/\\(?=\\*[[\]])|[[\]]/g, '\\$&') };
}

function createRule(id: string): object {
  return {
    id,
    shortDescription: createMessage(`The tests pass against a ${id} mutant`),
    fullDescription: { text: 'This code was broken on purpose and no test failed, so its behaviour is not tested.' },
    help: { text: 'Write a test that passes on the real code and fails with the edit shown, then run the command.' },
    defaultConfiguration: { level: 'warning' },
    properties: { tags: ['testing', 'mutation-testing'] },
  };
}

function createLocation({ file, location }: MutantResult): object {
  const region = location && {
    startLine: location.start.line,
    startColumn: location.start.column,
    endLine: location.end.line,
    endColumn: location.end.column,
  };
  const uri = file.split('/').map(encodeURIComponent).join('/');
  return { physicalLocation: { artifactLocation: { uri, uriBaseId: '%SRCROOT%' }, region } };
}

export function createSarifLog(results: Results): object {
  const findings = results.mutants.filter(isFinding);
  const rules = [...new Set(findings.map(getOperatorName))];
  const failures = listRunFailures(results);
  const run = {
    tool: { driver: { name: 'mutant', rules: rules.map(createRule) } },
    columnKind: 'utf16CodeUnits',
    invocations: [
      {
        executionSuccessful: failures.length === 0,
        toolExecutionNotifications: failures.map((failure) => ({ level: 'error', message: createMessage(failure) })),
      },
    ],
    results: findings.map((mutant) => ({
      ruleId: getOperatorName(mutant),
      ruleIndex: rules.indexOf(getOperatorName(mutant)),
      level: mutant.status === 'flaky' ? 'note' : 'warning',
      message: createMessage(formatFinding(mutant, results)),
      locations: [createLocation(mutant)],
      // Code scanning reads only the second key. Its own hash of the line would merge the mutants of one line.
      partialFingerprints: {
        'mutantId/v1': mutant.id,
        primaryLocationLineHash: `${getFingerprint(mutant).slice(0, 16)}:1`,
      },
      properties: { reason: mutant.reason, reproduce: mutant.reproduce },
    })),
  };
  return { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] };
}

export const reporter: Reporter = {
  render: (results) => formatJson(createSarifLog(results)),
  signature: /"name": "mutant"/,
};
