// Generates two React applications with jsdom suites. The registry has no application that ships its tests.
import { execa } from 'execa';
import { buildOnce, commitChange, installPackages, writeFiles } from './scratch.js';
import type { Workload } from './workload.js';

const pageCount = 25;
const changedPages = [3, 11];

const createFormatModule = (isChanged: boolean): string => `export function formatPrice(cents, currency = 'EUR') {
${isChanged ? "  if (cents === 0) return 'Free';\n  if (cents < 0) return `-${formatPrice(-cents, currency)}`;\n" : ''}  return \`\${(cents / 100).toFixed(2)} \${currency}\`;
}
`;

const createCartHook = (isChanged: boolean): string => `import { useMemo, useState } from 'react';

export function useCart(products) {
  const [counts, setCounts] = useState({});
  const add = (product) =>
    setCounts((previous) => {
      const count = previous[product.id] ?? 0;
${isChanged ? '      if (product.stock !== undefined && count >= product.stock) return previous;\n' : ''}      return { ...previous, [product.id]: count + 1 };
    });
  const total = useMemo(() => products.reduce((sum, { id, cents }) => sum + cents * (counts[id] ?? 0), 0), [products, counts]);
  return { counts, add, total };
}
`;

const createPage = (index: number, isChanged: boolean): string => `import { useState } from 'react';
${index % 2 === 1 ? "import { useCart } from '../cart.js';\nimport { formatPrice } from '../format.js';" : ''}

export function Page${index}({ products }) {
  const [query, setQuery] = useState('');
  ${index % 2 === 1 ? 'const { add, total } = useCart(products);' : 'const [selected, add] = useState();'}
  const visible = products.filter(({ name }) => ${isChanged ? 'name.toLowerCase().includes(query.trim().toLowerCase())' : 'name.includes(query)'});
  return (
    <section>
      <h1>Page ${index}</h1>
      <input aria-label="Search" value={query} onChange={(event) => setQuery(event.target.value)} />
${isChanged ? '      {visible.length === 0 && query.length > 2 && <p>Nothing matches {query}</p>}\n' : ''}      <ul>
        {visible.map((product) => (
          <li key={product.id}>
            <button type="button" onClick={() => add(product)}>{product.name}</button>
          </li>
        ))}
      </ul>
      <output>${index % 2 === 1 ? '{formatPrice(total)}' : '{selected?.name}'}</output>
    </section>
  );
}
`;

const createPageTest = (
  index: number,
  isChanged: boolean,
): string => `import { render, screen } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { Page${index} } from './Page${index}.jsx';

const products = [
  { id: 1, name: 'Tea', cents: 250, stock: 2 },
  { id: 2, name: 'Coffee', cents: 320 },
];

test('lists the products', () => {
  render(<Page${index} products={products} />);
  expect(screen.getAllByRole('listitem')).toHaveLength(2);
});

test('filters by name', async () => {
  render(<Page${index} products={products} />);
  await userEvent.type(screen.getByLabelText('Search'), 'Co');
  expect(screen.queryByText('Tea')).not.toBeInTheDocument();
});

test('selects a product', async () => {
  render(<Page${index} products={products} />);
  await userEvent.click(screen.getByRole('button', { name: 'Tea' }));
  expect(screen.getByRole('status')).toHaveTextContent('${index % 2 === 1 ? '2.50 EUR' : 'Tea'}');
});
${
  isChanged
    ? `
test('says that nothing matches', async () => {
  render(<Page${index} products={products} />);
  await userEvent.type(screen.getByLabelText('Search'), 'juice');
  expect(screen.getByText('Nothing matches juice')).toBeInTheDocument();
});

test('stops at the stock', async () => {
  render(<Page${index} products={products} />);
  expect(screen.getByRole('status')).toHaveTextContent('Free');
  await userEvent.tripleClick(screen.getByRole('button', { name: 'Tea' }));
  expect(screen.getByRole('status')).toHaveTextContent('5.00 EUR');
});
`
    : ''
}`;

function createSources(isChanged: boolean): Record<string, string> {
  const pages = Array.from({ length: pageCount }, (_, index) => {
    const isPageChanged = isChanged && changedPages.includes(index);
    return [
      [`src/pages/Page${index}.jsx`, createPage(index, isPageChanged)],
      [`src/pages/Page${index}.test.jsx`, createPageTest(index, isPageChanged)],
    ];
  });
  return {
    'src/format.js': createFormatModule(isChanged),
    'src/cart.js': createCartHook(isChanged),
    ...Object.fromEntries(pages.flat()),
  };
}

const sharedDependencies = {
  react: '19',
  'react-dom': '19',
  '@testing-library/dom': '10',
  '@testing-library/react': '16',
  '@testing-library/user-event': '14',
  '@testing-library/jest-dom': '6',
};

const configurations = {
  vitest: {
    'package.json': {
      type: 'module',
      scripts: { test: 'vitest run --maxWorkers=2' },
      devDependencies: { ...sharedDependencies, vitest: '4.1.9', jsdom: '27' },
    },
    'vitest.config.js': "export default { test: { environment: 'jsdom', globals: true, setupFiles: './setup.js' } };\n",
    'setup.js': "import '@testing-library/jest-dom/vitest';\n",
  },
  jest: {
    'package.json': {
      scripts: { test: 'jest --maxWorkers=2' },
      devDependencies: {
        ...sharedDependencies,
        jest: '30',
        'jest-environment-jsdom': '30',
        '@babel/core': '7',
        '@babel/preset-env': '7',
        '@babel/preset-react': '7',
      },
    },
    'jest.config.json': { testEnvironment: 'jsdom', setupFilesAfterEnv: ['@testing-library/jest-dom'] },
    'babel.config.json': {
      presets: [
        ['@babel/preset-env', { targets: { node: 'current' } }],
        ['@babel/preset-react', { runtime: 'automatic' }],
      ],
    },
  },
};

export const applicationRunners = ['vitest', 'jest'] as const;
export const getApplicationName = (runner: string): string => `app-${runner}`;

export async function buildApplication(runner: (typeof applicationRunners)[number]): Promise<Workload> {
  const name = getApplicationName(runner);
  const projectFiles = { '.gitignore': 'node_modules\n', ...configurations[runner] };
  const directory = await buildOnce(name, [projectFiles, createSources(true)], async (root) => {
    await commitChange(
      root,
      () => writeFiles(root, { ...projectFiles, ...createSources(false) }),
      () => writeFiles(root, createSources(true)),
    );
    await installPackages(root);
    await execa('npm', ['test'], { cwd: root });
  });
  return {
    name,
    directory,
    runner,
    // Stryker 10 reads the project's Babel config with Babel 8, which rejects the presets of Babel 7.
    strykerVersion: runner === 'jest' ? '9.6.1' : '10.3.0',
    testFiles: ['src/**/*.test.jsx'],
    sources: ['src/**/*.{js,jsx}'],
    // Stryker runs only the related tests by default.
    flags: ['--related'],
  };
}
