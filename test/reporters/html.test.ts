import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test, vi } from 'vitest';
import { publishResults } from '../../src/cli/output.js';
import { renderHtml } from '../../src/reporters/formats/html.js';
import { createScratchDirectory } from '../support/repo.js';
import { createResults, createResultsFilledWith, markupText } from './samples.js';
import { requireProgram } from './tools.js';

test('the page works offline in Chromium, and markup is escaped', async (context) => {
  const executablePath = requireProgram(context, 'chromium');
  const root = createScratchDirectory();
  const file = path.join(root, 'report.html');
  const run = createResultsFilledWith(markupText, 'src/<img src=x onerror=alert(2)> größe.js');
  vi.stubEnv('GITHUB_ACTIONS', '');
  vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  await publishResults(run, { root, cwd: root, configDirectory: root, config: { report: [`html=${file}`] } });
  vi.restoreAllMocks();

  const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ offline: true });
  const events = [];
  page.on('request', (request) => request.url().startsWith('data:') || events.push(request.url()));
  page.on('dialog', (dialog) => events.push(dialog.message()));
  page.on('pageerror', (error) => events.push(error.message));
  page.on('console', (message) => message.type() === 'error' && events.push(message.text()));
  await page.goto(pathToFileURL(file).href);

  expect(await page.locator('header h1').textContent()).toContain('2 mutants survived');
  expect(await page.locator('pre.command').first().textContent()).toBe(run.mutants[0].reproduce);
  await page.locator('mte-metrics-table a', { hasText: 'größe.js' }).click();
  expect(await page.locator('mte-file code').textContent()).toContain('</script><img src=x onerror=alert(1)>');
  await page.locator('mte-file svg.mutant-dot').first().click();
  await page.locator('mte-drawer-mutant', { hasText: 'Reproduce: mutant' }).waitFor({ state: 'attached' });
  expect(await page.locator('img[src="x"]').count()).toBe(0);
  expect(events).toEqual([pathToFileURL(file).href]);
});

test('with nothing to mutate it says so, and shows no score', () => {
  const html = renderHtml(createResults([]), '');
  expect(html).toContain('Nothing to mutate');
  expect(html).not.toContain('<mutation-test-report-app');
});
