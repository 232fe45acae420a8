// SVG plots for docs/plots. Ours is solid and a paper's dashed or hollow, in one colour for each
// subject. They bring a white ground of their own, so that a dark page shows them too.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type EChartsOption, init } from 'echarts';
import { ROOT } from '../../run.js';
import type { Results } from '../results.js';
import type { LinePlot, PairPlot, Plot } from './plots.js';

const FOLDER = join(ROOT, 'docs/plots');
const WIDTH = 720;
// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9'];
const INK = '#222';

function timeLabel(ms: number): string {
  const [unit, size] = ms < 1 ? ['µs', 1e-3] : ms < 1000 ? ['ms', 1] : ['s', 1000];
  return `${Number((ms / size).toPrecision(3))} ${unit}`;
}

const TIME_AXIS = {
  type: 'log',
  axisLabel: { color: INK, formatter: timeLabel },
  minorSplitLine: { show: true },
} as const;

type Drawing = EChartsOption & { height: number };

function linesOption({ x, y, lines }: LinePlot): Drawing {
  const subjects = [...new Set(lines.map(({ subject }) => subject))];
  const xs = lines.flatMap(({ points }) => points.map(([place]) => place));
  const customValues = x.ticks ?? [...new Set(xs)];
  return {
    height: 400,
    grid: { left: 70, right: 215, top: 50, bottom: 55 },
    legend: {
      orient: 'vertical',
      left: WIDTH - 200,
      top: 50,
      itemWidth: 32,
      itemHeight: 9,
      textStyle: { color: INK },
    },
    xAxis: {
      ...(x.isLog ? { type: 'log', logBase: 2 } : { type: 'value' }),
      name: x.name,
      nameLocation: 'middle',
      nameGap: 30,
      min: Math.min(...xs),
      max: Math.max(...xs),
      axisLine: { onZero: false },
      axisLabel: { color: INK, customValues },
      axisTick: { customValues },
      splitLine: { show: false },
    },
    yAxis: y
      ? {
          type: 'value',
          name: y.name,
          nameLocation: 'middle',
          nameGap: 40,
          axisLabel: { color: INK },
        }
      : TIME_AXIS,
    series: lines.map(({ subject, source, points }) => ({
      type: 'line',
      name: `${subject}, ${source}`,
      data: points.filter(([, value]) => typeof value === 'number') as number[][],
      color: COLOURS[subjects.indexOf(subject) % COLOURS.length] as string,
      symbol: source === 'ours' ? 'circle' : 'emptyCircle',
      symbolSize: 7,
      lineStyle: source === 'ours' ? { width: 2.5 } : { width: 1.5, type: 'dashed' },
    })),
  };
}

function pairsOption(plot: PairPlot): Drawing {
  const pairs = plot.pairs.filter(({ ours }) => typeof ours === 'number');
  return {
    height: 110 + 22 * pairs.length,
    grid: { left: 230, right: 40, top: 70, bottom: 40 },
    legend: { top: 38, textStyle: { color: INK } },
    xAxis: TIME_AXIS,
    yAxis: {
      type: 'category',
      inverse: true,
      data: pairs.map(({ label }) => label),
      axisLine: { onZero: false },
      axisLabel: { color: INK, interval: 0 },
      splitLine: { show: true },
    },
    series: (['paper', 'ours'] as const).map((source) => ({
      type: 'scatter',
      name: source,
      data: pairs.flatMap((pair, row) =>
        typeof pair[source] === 'number' ? [[pair[source], row]] : [],
      ),
      symbolSize: source === 'ours' ? 9 : 11,
      itemStyle:
        source === 'ours'
          ? { color: COLOURS[0] as string, opacity: 1 }
          : { color: '#fff', borderColor: COLOURS[1] as string, borderWidth: 2, opacity: 1 },
    })),
  };
}

function draw(plot: Plot): void {
  const { height, ...option } = 'lines' in plot ? linesOption(plot) : pairsOption(plot);
  const chart = init(null, null, { renderer: 'svg', ssr: true, width: WIDTH, height });
  chart.setOption({
    animation: false,
    backgroundColor: '#fff',
    textStyle: { color: INK, fontFamily: 'sans-serif' },
    title: { text: plot.title, left: 'center', top: 10, textStyle: { color: INK, fontSize: 15 } },
    ...option,
  });
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(join(FOLDER, `${plot.name}.svg`), `${chart.renderToSVGString()}\n`);
  chart.dispose();
}

/** Only whole sections count. Where runs share a plot, the last in the list wins. */
export function drawPlots(runs: Results[]): void {
  for (const { status, plots = [] } of runs.flatMap(({ sections }) => sections))
    if (status === 'done') plots.forEach(draw);
}
