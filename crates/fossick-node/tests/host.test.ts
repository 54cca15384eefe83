// What a host needs beside its edit tool, its user and its sandbox.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Catalog, Engine, Remote, Tools, type Transport } from "fossick";
import { DOT, project } from "./trees.js";

const binary = process.env.FOSSICK_BINARY ?? assert.fail("FOSSICK_BINARY is not set");
const here: Transport = ([file = "", ...args], input) => execFileSync(file, args, { input });

const CALLS = [
  { name: "grep", arguments: { pattern: "TODO", output_mode: "content" } },
  { name: "glob", arguments: '{"pattern": "*.js"}' },
  { name: "read_file", arguments: { target_file: "né.txt", format: "raw" } },
  { name: "read_file", arguments: { target_file: "dot.png" } },
  { name: "read_file", arguments: { target_file: "src" } },
  { name: "read_file", arguments: { target_file: "key.pem" } },
  { name: "clock", arguments: {} },
];

test("a remote turn is one round trip, and gives the local results", async () => {
  const root = project({ "né.txt": "a 🦀\r\nb\n", "dot.png": Buffer.from(DOT, "base64") });
  let trips = 0;
  const counting: Transport = (...given) => {
    trips++;
    return here(...given);
  };
  const settings = { fullData: true, lineChars: 20 };
  const local = new Tools(new Engine(root, { deny: "*.pem" }), settings);
  const remote = new Tools(new Remote(counting, root, { deny: "*.pem", binary }), settings);
  assert.deepEqual(await remote.callAll(CALLS), await local.callAll(CALLS));
  const content = CALLS.map(({ name, arguments: input }, id) => {
    return { type: "tool_use", id: String(id), name, input };
  });
  assert.deepEqual(
    await remote.respond("anthropic", { content }),
    await local.respond("anthropic", { content }),
  );
  assert.deepEqual(remote.definitions("mcp"), local.definitions("mcp"));
  assert.equal(trips, 2);
});

test("a remote read sees what an earlier use_tool of its turn has written", async () => {
  const root = project();
  const catalog = new Catalog();
  catalog.setServer("files", [{ name: "write" }]);
  const handler = () => {
    writeFileSync(join(root, "README.md"), "new");
    return "written";
  };
  const tools = new Tools(new Remote(here, root, { binary }), { catalog, handler });
  const read = { name: "read_file", arguments: { path: "README.md" } };
  const write = { name: "use_tool", arguments: { tool_name: "files__write", tool_input: {} } };
  const texts = (await tools.callAll([read, write, read])).map(([, result]) => result.text);
  assert.deepEqual(texts, ["1→# Tides", "written", "1→new"]);
});

test("a transport that fails, hangs or cuts the output gives an error result", async () => {
  const root = project();
  let signal: AbortSignal | undefined;
  const hanging: Transport = (_command, _input, options) => {
    signal = options.signal;
    return new Promise(() => {});
  };
  const cases: [Transport, string, RegExp][] = [
    [() => Promise.reject(new Error("no route")), "unavailable", /no route/],
    [async (...given) => (await here(...given)).slice(0, -9), "unavailable", /cut/],
    [() => "fossick 0.1.7\n", "unavailable", /has fossick 0\.1\.7/],
    [() => undefined as never, "unavailable", /must give the command's output/],
    [hanging, "timeout", /in time/],
  ];
  for (const [transport, error, words] of cases) {
    const tools = new Tools(new Remote(transport, root, { binary }));
    const options = transport === hanging ? { timeoutMs: 20 } : {};
    const result = await tools.call("glob", { pattern: "*" }, options);
    assert.deepEqual([result.isError, result.data], [true, { error }]);
    assert.match(result.text, words);
    await assert.rejects(tools.hasStamp("a", "b", options), { code: error });
  }
  assert.equal(signal?.aborted, true);
  const aborted = { signal: AbortSignal.timeout(1) };
  const result = await new Tools(new Remote(hanging, root)).call("glob", {}, aborted);
  assert.deepEqual(result.data, { error: "cancelled" });
});

test("a path outside is asked about, allowed once, and stamped, here and at the far end", async () => {
  const root = project();
  for (const files of [new Engine(root), new Remote(here, root, { binary })]) {
    const [tools, path] = [new Tools(files), join(project(), "README.md")];
    const allow = await tools.pathsOutside("read_file", { path });
    assert.deepEqual(allow, [path]);
    const { stamp } = (await tools.call("read_file", { path }, { allow })).data.file as {
      stamp: string;
    };
    assert.deepEqual((await tools.call("read_file", { path })).data, { error: "denied" });
    assert.equal(await tools.hasStamp(path, stamp, { allow }), true);
    writeFileSync(path, "# Waves\n");
    assert.equal(await tools.hasStamp(path, stamp, { allow }), false);
  }
});

test("a typed read says how its file is saved", async () => {
  const engine = new Engine(project({ "a.txt": Buffer.from("\ufeffa\r\nb", "utf16le") }));
  const { file, lines } = await engine.readFile("./a.txt", { lines: true });
  assert.ok(file);
  assert.deepEqual(
    [file.path, file.encoding, file.bom, file.lineEnding, file.endsWithNewline],
    ["a.txt", "UTF-16LE", true, "crlf", false],
  );
  assert.equal(lines.map((line) => line.text + line.lineEnd).join(""), "a\r\nb");
  assert.equal(await engine.hasStamp(file.path, file.stamp), true);
});

test("bytes are read and searched under a name", async () => {
  const engine = new Engine(project());
  const bytes = Buffer.from("fig\nkiwi\n");
  const { files } = await engine.grep("kiwi", { paths: "memo.txt", bytes });
  assert.deepEqual([files[0]?.path, files[0]?.lines[0]?.number], ["memo.txt", 2]);
  assert.equal((await engine.readFile("README.md", { bytes: new Uint8Array() })).totalLines, 0);
  const { images } = await engine.readFile("dot", { bytes: Buffer.from(DOT, "base64") });
  assert.equal(images[0]?.mediaType, "image/png");
  await assert.rejects(engine.readFile("a", { bytes: "text" as never }), /Uint8Array/);
});
