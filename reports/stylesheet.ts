export const stylesheet: string = `
:root {
  color-scheme: light dark;
  --page: #f8f7f4; --card: #fff; --ink: #20242b; --soft: #606875; --rule: #e2e0da; --wash: #f1f0ec;
  --good: #14734a; --warn: #945a00; --bad: #bb2d2d; --added: #e4f6ea; --removed: #fdebea;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #121315; --card: #1a1a1a; --ink: #e5e6e8; --soft: #9ba1ab; --rule: #303236; --wash: #25272a;
    --good: #5fd39a; --warn: #f0b849; --bad: #ff8a80; --added: #15301f; --removed: #3a1c1c;
  }
  img { filter: invert(.9) hue-rotate(180deg); }
}
.good { --tone: var(--good); } .warn { --tone: var(--warn); } .bad { --tone: var(--bad); } .plain { --tone: var(--soft); }
* { box-sizing: border-box; }
body {
  display: grid; grid-template-columns: 220px minmax(0, 1fr); gap: 28px; max-width: 1220px; margin: 0 auto; padding: 40px 28px 80px;
  background: var(--page); color: var(--ink); font: 15px/1.55 system-ui, -apple-system, "Segoe UI", sans-serif; overflow-wrap: break-word;
}
nav { position: sticky; top: 40px; align-self: start; display: grid; gap: 2px; font-size: 13.5px; }
nav b { padding: 0 10px 10px; font-size: 20px; letter-spacing: -.02em; }
nav a { padding: 4px 10px; border-radius: 6px; color: var(--soft); text-decoration: none; }
nav a:hover { background: var(--wash); color: var(--ink); }
header, figure, details, .table, pre { border: 1px solid var(--rule); border-radius: 10px; background: var(--card); }
header { padding: 24px 28px; border-top: 4px solid var(--tone); }
.subject, header p + p { color: var(--soft); font-size: 14px; }
h1 { display: flex; align-items: center; gap: 12px; margin: 10px 0; color: var(--tone); font-size: 32px; letter-spacing: -.02em; }
h1 span { flex: none; width: 36px; border-radius: 50%; background: var(--tone); color: var(--card); font-size: 20px; line-height: 36px; text-align: center; }
h1 + p { margin: 0 0 -6px; font-size: 17px; }
h2 { margin: 40px 0 12px; font-size: 20px; letter-spacing: -.01em; }
h3 { margin: 20px 0 8px; font-size: 15px; }
p, ul, figure, details, .table, pre { margin: 10px 0; }
ul { padding-left: 22px; }
li + li { margin-top: 4px; }
dl { display: flex; flex-wrap: wrap; gap: 14px 28px; margin: 18px 0 0; padding-top: 18px; border-top: 1px solid var(--rule); }
dl:empty { display: none; }
dl div { display: flex; flex-direction: column-reverse; }
dt { color: var(--soft); font-size: 12.5px; }
dd { margin: 0; font-size: 19px; font-weight: 650; }
code, pre, .diff { font: 12.5px/1.6 var(--mono); tab-size: 4; }
code { padding: 1px 5px; border-radius: 4px; background: var(--wash); white-space: pre-wrap; }
td code { display: inline-block; max-width: min(48ch, 70vw); }
pre { padding: 12px 14px; overflow-x: auto; }
pre.sh { white-space: pre-wrap; user-select: all; }
.badge, .callout { background: color-mix(in srgb, var(--tone) 12%, var(--card)); }
.badge { display: inline-block; padding: 1px 9px; border-radius: 11px; color: var(--tone); font: 600 12px/1.6 system-ui, sans-serif; }
p.callout { padding: 12px 16px; border-left: 4px solid var(--tone); border-radius: 6px; color: var(--ink); font-weight: 600; }
figure { overflow: hidden; }
img { display: block; width: 100%; max-width: 880px; margin: auto; }
.table, .diff { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
.table th { color: var(--soft); font-size: 12.5px; font-weight: 600; text-align: left; }
.table th, .table td { padding: 8px 14px; vertical-align: baseline; }
.table td { border-top: 1px solid var(--rule); font-size: 14px; }
.table td:has(> code) { min-width: 11em; }
summary { padding: 10px 14px; cursor: pointer; }
summary code:first-child { padding: 0 6px 0 2px; background: none; font-weight: 700; }
details { overflow: hidden; }
details > :not(summary) { margin-inline: 14px; }
details > .table, details > .diff { margin: 0; border: 0; border-top: 1px solid var(--rule); border-radius: 0; }
details > .table:not(:last-child) { border-bottom: 1px solid var(--rule); }
.diff table { font: inherit; }
.diff td { width: 1%; padding: 0 8px; color: var(--soft); text-align: right; white-space: pre; user-select: none; }
.diff td:last-child { width: auto; color: inherit; text-align: left; user-select: text; }
.diff tbody + tbody { border-top: 10px solid var(--wash); }
.diff .badge { margin-left: 14px; padding-block: 0; user-select: none; }
.added { background: var(--added); } .removed { background: var(--removed); } .remark { color: var(--soft); }
@media (max-width: 900px), print { body { display: block; padding: 16px 14px 48px; } nav { display: none; } }
@media (max-width: 620px) {
  header { padding: 18px; }
  dl { display: grid; grid-template-columns: 1fr 1fr; gap: 12px; }
  .table th, .table td { padding-inline: 10px; }
  .wordy thead { display: none; }
  .wordy :is(table, tbody, tr, td) { display: block; }
  .wordy tr { padding: 8px 0; }
  .wordy tr + tr { border-top: 1px solid var(--rule); }
  .wordy td { padding: 2px 12px 2px 100px; border: 0; }
  .wordy td::before { content: attr(data-name); float: left; width: 84px; margin: 2px 0 0 -88px; color: var(--soft); font-size: 12px; }
  .wordy td::after { content: ""; display: block; clear: both; }
}
`;
