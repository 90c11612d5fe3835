import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { createRepository } from '../support/repo.js';
import { runPlan } from '../support/run.js';

const hasGo = spawnSync('go', ['version']).status === 0;

const source = `package fees

import "strconv"

const floor = 5

var initial = Fee(1)

func Fee(total int) int {
	if total > 100 {
		return 0
	}
	return floor
}

type Parser struct{}

func (p Parser) Parse(text string) (value int, err error) {
	parsed, err := strconv.Atoi(text)
	value = parsed
	return
}

func Last[T any](items ...T) T { return items[len(items)-1] }

func Unused() int { return 1 }
`;

const createTest = (name, imports, condition) =>
  `package ${name}\n\nimport (${imports}"testing")\n\nfunc TestAll(t *testing.T) {\n\t_, err := ${condition} {\n\t\tt.Fail()\n\t}\n}\n`;

const cases = [
  ['constant', 'floor = 5', 'floor = 6', 'caught'],
  ['initialization', 'return floor', 'return floor + 1', 'caught'],
  ['named result', 'value = parsed', 'value = parsed + 0', 'survived'],
  ['other package', 'len(items)-1', '0', 'caught'],
  ['unreached', 'return 1', 'return 2', 'survived'],
  ['unused variable', 'value = parsed', 'value = 1', 'invalid'],
];

test.skipIf(!hasGo)(
  'go test is found, built once, and gives the verdicts of the real edits (needs go)',
  { timeout: 300_000 },
  async () => {
    const repo = createRepository({
      'go.mod': 'module shop\n\ngo 1.19\n',
      'fees/fees.go': source,
      'fees/fees_test.go': createTest('fees', '', 'Parser{}.Parse("x")\n\tif err == nil || initial != 5'),
      'cart/cart_test.go': createTest(
        'cart',
        '"shop/fees"; ',
        'fees.Parser{}.Parse("1")\n\tif err != nil || fees.Last(1, 2) != 2',
      ),
    });
    const mutants = cases.map(([id, find, replace]) => ({ id, file: 'fees/fees.go', find, replace }));
    const { statuses, byId, results, stderr } = await runPlan(repo, mutants, ['--confirm', '0']);
    expect(statuses, stderr).toEqual(Object.fromEntries(cases.map(([id, , , status]) => [id, status])));
    expect(results.suites).toMatchObject([{ command: 'go test ./...', engine: 'go' }]);
    expect(byId['other package']).toMatchObject({ verifiedBy: 'checkpoint', caughtBy: ['cart > TestAll'] });
    expect(byId.unreached).toMatchObject({ verifiedBy: 'coverage', reason: 'not-reached' });
  },
);
