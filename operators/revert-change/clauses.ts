import { type Code, isLoggingOnly, type Mutation, type Piece, quote, replace } from 'diff-mutant/operator';

function appendClause(statement: Code, clause: Code): Piece[] {
  if (clause.role === 'alternate') return [statement, '\nelse ', clause];
  if (clause.role === 'finalizer') return [statement, ' finally ', clause];
  return ['try ', statement.child('block') as Code, ' ', clause, ' finally ', statement.child('finalizer') as Code];
}

/** Restores a deleted `else`, `catch`, `finally` or default value. */
export function* restoreClauses(code: Code): Iterable<Mutation> {
  const removedDefault =
    code.is('Identifier') && code.was?.is('AssignmentPattern') ? code.was.child('right') : undefined;
  if (removedDefault && !removedDefault.current) {
    yield {
      claim: `Deleted default of ${quote(code.label)} restored: ${quote(removedDefault)}`,
      edit: replace(code, code.label, ' = ', removedDefault),
    };
  }
  if (!code.is('IfStatement', 'TryStatement')) return;
  for (const [role, keyword] of Object.entries({ alternate: 'else', handler: 'catch', finalizer: 'finally' })) {
    const clause = code.child(role) ? undefined : code.old?.child(role);
    if (!clause || isLoggingOnly(clause) || clause.find((old) => old.current && old.size > 1)) continue;
    yield {
      claim: `Deleted clause restored: \`${keyword}\``,
      edit: replace(code, ...appendClause(code, clause)),
      was: clause.text,
      rank: 70,
    };
  }
}
