// `node tokens.mjs DATA_DIR FOSSICK`: counts read_file's answers in three real tokenizers, and fails
// if one is over the budget. Only the limit on tokens is in force, so the table also shows how much
// of it the estimate leaves unused.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const [data, fossick] = process.argv.slice(2).map((path) => resolve(path));
const require = createRequire(join(data, "node", "index.js"));
const { get_encoding } = require("tiktoken");
const tokenizers = {
  cl100k: get_encoding("cl100k_base"),
  o200k: get_encoding("o200k_base"),
  claude: require("@anthropic-ai/tokenizer").getTokenizer(),
};
const BUDGETS = [25_000, 4000];
/** More than any answer holds. */
const SAMPLE_CHARS = 200_000;

let draws = 0;
const bytes = (count) =>
  createHash("shake256", { outputLength: count }).update(String(draws++)).digest();
const below = (limit) => bytes(4).readUInt32LE() % limit;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const lines = (make) => times(3000, make).join("\n");
const between = (first, last) => () =>
  String.fromCodePoint(...times(40, () => first + below(last - first + 1)));

/** The files under a directory of the corpora whose paths end in `end`, one after another. */
function corpus(directory, end) {
  const names = fs.readdirSync(join(data, directory), { recursive: true }).sort();
  let text = "";
  for (const name of names.filter((it) => it.endsWith(end))) {
    if (text.length < SAMPLE_CHARS) text += fs.readFileSync(join(data, directory, name), "utf8");
  }
  return text;
}

/** Django's messages in one language, several to a line. */
function messages(language) {
  const catalog = corpus("django/django", `/${language}/LC_MESSAGES/django.po`);
  const found = catalog.match(/(?<=^")[^"]*[^\0-~][^"]*|(?<=^msgstr ")[^"]{20,}/gm);
  return lines((index) => times(4, (it) => found[(4 * index + it) % found.length]).join(" "));
}

const samples = {
  C: corpus("linux/fs/ext4", ".c"),
  Python: corpus("django/django/db", ".py"),
  "minified JavaScript": corpus("django/django", ".min.js"),
  "English prose": corpus("django/docs/topics", ".txt").replace(/(?<=\w)\n(?=\w)/g, " "),
  JSON: corpus("linux/tools/perf/pmu-events", ".json"),
  "JSON of ids": lines((n) =>
    JSON.stringify({ id: bytes(9).toString("base64url"), n, at: [below(1e6) / 7, below(99)] }),
  ),
  "CSV of ids": lines((n) => [n, below(1e9), bytes(16).toString("hex"), below(1e7) / 100].join()),
  "CSV of digits": lines(() => times(30, () => below(10)).join()),
  base64: lines(() => bytes(57).toString("base64")),
  hex: lines(() => bytes(32).toString("hex")),
  log: lines((n) => {
    const time = new Date(1.8e12 + n * 1237).toISOString();
    return `${time} INFO [worker-${below(8)}] GET /v1/items/${below(1e5)} 200 ${below(900)}ms`;
  }),
  Chinese: corpus("linux/Documentation/translations/zh_CN", ".rst"),
  "Traditional Chinese": messages("zh_Hant"),
  Japanese: messages("ja"),
  Korean: messages("ko"),
  "random Han": lines(between(0x4e00, 0x9fff)),
  Russian: messages("ru"),
  Ukrainian: messages("uk"),
  Arabic: messages("ar"),
  Hindi: messages("hi"),
  Finnish: messages("fi"),
  emoji: lines(between(0x1f300, 0x1f64f)),
};

const root = fs.mkdtempSync(join(tmpdir(), "fossick-tokens-"));
const table = {};
for (const [name, text] of Object.entries(samples)) {
  fs.writeFileSync(join(root, "sample"), text);
  table[name] = {};
  for (const budget of BUDGETS) {
    const call = ["call", "read_file", '{"target_file": "sample"}', "--json", "--root", root];
    const limits = ["--max-tokens", String(budget), "--max-chars", String(SAMPLE_CHARS)];
    const answer = JSON.parse(execFileSync(fossick, [...call, ...limits]));
    for (const [tokenizer, encoding] of Object.entries(tokenizers)) {
      const count = encoding.encode_ordinary(answer.text).length;
      table[name][`${tokenizer} of ${budget}`] = count;
      if (count > budget) process.exitCode = 1;
    }
    // An answer that ends at 1,000 lines says nothing about waste.
    if (budget === BUDGETS[0]) table[name].lines = answer.text.match(/^\d+→/gm).length;
  }
}
fs.rmSync(root, { recursive: true });
console.table(table);
console.log(process.exitCode ? "An answer is over its budget." : "All are within their budgets.");
