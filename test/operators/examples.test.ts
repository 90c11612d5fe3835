import { loadGrammars, testExample, testOperator } from 'diff-mutant/operator';
import { describe, expect, test } from 'vitest';
import { builtInOperators } from '../../operators/index.js';

await loadGrammars();

describe.each(builtInOperators)('$id', (operator) => {
  test.each(operator.examples)('$title', (example) => {
    expect(() => testExample(operator, example)).not.toThrow();
  });

  test('has examples of both kinds', () => {
    expect(() => testOperator(operator)).not.toThrow();
  });
});
