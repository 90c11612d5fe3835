import { type Code, defineOperator, quote, remove } from 'diff-mutant/operator';
import { isMiddleware } from './shared/middleware.js';

/** Without one of these, a framework does not find or construct the class, so any test of it fails. */
const wiringDecoratorPattern =
  /^(Module|Injectable|Inject\w*|Controller|Component|Directive|Pipe|NgModule|Resolver|Entity|\w*Column|(One|Many)To(One|Many)|Join\w+|Field|\w+Type|Schema|Prop|Input|Output|View\w+|Get|Post|Put|Patch|Delete|Head|Options|All|Query|Mutation|Api[A-Z]\w*|customElement)$/;

function isRemovableDecorator(code: Code): boolean {
  const [expression] = code.children;
  const name = expression?.head ?? expression?.lastName ?? '';
  return (
    code.parent?.role !== 'params' &&
    (!!code.parent?.old || !wiringDecoratorPattern.test(name)) &&
    !/^Api[A-Z]/.test(name)
  );
}

export default defineOperator({
  id: 'remove-middleware',
  summary: 'A new middleware of a route, or a new decorator, is removed.',
  rank: 92,
  *mutate(code) {
    if (code.change !== 'added' || code.was) return;
    if (code.is('Decorator') ? isRemovableDecorator(code) : isMiddleware(code))
      yield { claim: `${quote(code)} removed`, edit: remove(code) };
  },
  examples: [
    {
      title: 'Each middleware of a new route',
      after: "router.post('/keys', authenticate, limit(10), createKey);",
      mutants: ["router.post('/keys', limit(10), createKey);", "router.post('/keys', authenticate, createKey);"],
    },
    {
      title: 'A decorator',
      file: 'example.ts',
      before: 'class Keys { @Delete() remove() {} }',
      after: 'class Keys { @UseGuards(Admin) @Delete() remove() {} }',
      mutants: ['class Keys { @Delete() remove() {} }'],
    },
    { title: 'A handler', after: "router.get('/keys', listKeys);", mutants: [] },
  ],
});
