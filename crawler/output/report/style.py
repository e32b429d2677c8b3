"""The report's style sheet."""

STYLE = """
:root {
  color-scheme: light dark;
  --page: #fff; --panel: #f3f6f4; --line: #d9e0db; --text: #1b2420; --quiet: #59665f; --accent: #0b7347;
  --mark: #a85400; --removed: #ffd9d6; --added: #c6f0d2;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #131816; --panel: #1d2521; --line: #323e38; --text: #e3eae6; --quiet: #9aa9a1; --accent: #5fd19b;
    --mark: #f2ad5e; --removed: #66282a; --added: #1b5233;
  }
}
body {
  font: 15px/1.45 system-ui, sans-serif; color: var(--text); background: var(--page);
  max-width: 70rem; margin: 0 auto; padding: 1.2rem 1.5rem 3rem;
}
h1 { font-size: 1.6rem; margin: 0; }
h2 { font-size: 1.2rem; margin: 1.6rem 0 .6rem; }
h3 { font-size: 1rem; margin: 0; }
a { color: var(--accent); text-decoration: none; overflow-wrap: anywhere; }
a:hover { text-decoration: underline; }
p { margin: .3rem 0; }
nav { display: flex; flex-wrap: wrap; gap: .2rem 1.2rem; margin: .5rem 0 1rem; }
summary { cursor: pointer; margin: .5rem 0; font-weight: 600; }
ul { list-style: none; margin: 0; padding: 0; }
.quiet, th, dt, figcaption { color: var(--quiet); font-size: .87rem; font-weight: normal; }
.totals { display: flex; flex-wrap: wrap; gap: .5rem; margin: 0; }
.totals div { flex: 1 1 4rem; white-space: nowrap; margin: 0; }
.totals div, article { background: var(--panel); border-radius: 6px; padding: .5rem .8rem; }
.totals dd { font-size: 1.4rem; font-weight: 600; margin: 0; }
.columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(22rem, 100%), 1fr)); gap: 1rem 2rem; }
figure { margin: 0; max-width: 36rem; }
svg text { fill: var(--quiet); font-size: 11px; }
svg .grid { stroke: var(--line); }
svg polyline { fill: none; stroke: var(--accent); stroke-width: 2.5; stroke-linejoin: round; }
.switch line { stroke: var(--mark); stroke-width: 1.5; stroke-dasharray: 4 3; }
.switch text { fill: var(--mark); stroke: var(--page); stroke-width: 4; paint-order: stroke; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; width: 100%; }
th, td { text-align: left; vertical-align: top; padding: .25rem .8rem .25rem 0; border-bottom: 1px solid var(--line); }
.number { text-align: right; font-variant-numeric: tabular-nums; }
article { margin-bottom: .5rem; overflow-wrap: anywhere; }
.hunk { white-space: pre-wrap; border-left: 3px solid var(--line); padding-left: .7rem; margin: .4rem 0; }
#names td:not(:last-child) { white-space: nowrap; }
#names td:last-child { min-width: 16rem; overflow-wrap: anywhere; }
#crawls .columns { margin-top: 1rem; }
del + ins { margin-left: .2em; }
del { background: var(--removed); }
ins { background: var(--added); text-decoration: none; }
"""
