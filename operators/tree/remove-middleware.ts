import { quote } from 'diff-mutant/operator';
import { createExample, type TreeRule } from './rule.js';

/** These define what the function is, or change only its speed or its type. */
const structuralPattern =
  /^@(\w+\.)*(property|cached_property|setter|getter|deleter|(static|class|abstract)method|dataclass|define|overload|override|final|wraps|(async)?contextmanager|(lru_)?cache|runtime_checkable|command|group|option|argument)\b/;

export default {
  *mutateTree(node) {
    if (node.is('decorator') && node.change === 'added' && !structuralPattern.test(node.text))
      yield { claim: `The decorator ${quote(node)} removed`, edit: node.remove() };
  },
  examples: [
    createExample('Python', 'a new decorator', '«¦@login_required\n¦»def delete(request):\n    return drop(request)\n'),
  ],
} satisfies TreeRule;
