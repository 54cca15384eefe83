// Runs pi's real loop, with pi's own scripted model.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { Agent } from "@earendil-works/pi-agent-core";
import {
  createFauxCore,
  type FauxResponseStep,
  fauxAssistantMessage,
  fauxProvider,
  fauxToolCall,
  getCurrentTools,
  InMemoryCredentialStore,
  type Message,
} from "@earendil-works/pi-ai";
import { Engine, Tools } from "fossick";
import { piTools } from "./pi.js";

const root = join(process.env.FOSSICK_CHECKOUT ?? "", "fixtures/examples");
const tools = piTools(new Tools(new Engine(root)));

/** Has the model make five calls. Gives the messages that it is then sent. */
function script(faux: { setResponses(steps: FauxResponseStep[]): void }) {
  const given: Message[] = [];
  const calls = [
    fauxToolCall("grep", { pattern: "class App" }),
    fauxToolCall("find", { pattern: "*.tsx" }),
    fauxToolCall("ls", {}),
    fauxToolCall("read", { path: "logo.png" }),
    fauxToolCall("read", { path: "missing" }),
  ];
  faux.setResponses([
    fauxAssistantMessage(calls, { stopReason: "toolUse" }),
    ({ messages }) => {
      given.push(...messages);
      return fauxAssistantMessage("Done");
    },
  ]);
  return given;
}

function assertGiven(given: Message[]) {
  const offered = getCurrentTools(given);
  for (const { name, description } of tools) {
    assert.equal(offered.find((tool) => tool.name === name)?.description, description);
  }
  assert.doesNotMatch(JSON.stringify(offered), /read_file|target_file/);

  const results = given.filter((message) => message.role === "toolResult");
  const [grep, find, ls, image, missing] = results.map((result) => result.content);
  assert.deepEqual(grep, [{ type: "text", text: "src/app.ts" }]);
  assert.deepEqual(find, [{ type: "text", text: "src/ui/a.tsx" }]);
  assert.match(JSON.stringify(ls), /src\//);
  const data = readFileSync(join(root, "logo.png"), "base64");
  assert.deepEqual(image?.at(-1), { type: "image", mimeType: "image/png", data });
  assert.match(JSON.stringify(missing), /does not exist/);
  assert.deepEqual(
    results.map((result) => result.isError),
    [false, false, false, false, true],
  );
}

test("pi's agent loop", async () => {
  const faux = createFauxCore({});
  const given = script(faux);
  const initialState = { model: faux.getModel(), tools };
  await new Agent({ initialState, streamFn: faux.streamSimple }).prompt("Go");
  assertGiven(given);
});

const skip = Number.parseInt(process.versions.node, 10) < 22 && "it needs Node 22";

test("pi's coding agent, in place of its own tools", { skip }, async (context) => {
  const home = mkdtempSync(join(tmpdir(), "fossick-"));
  context.after(() => rmSync(home, { recursive: true, force: true }));
  Object.assign(process.env, { HOME: home, USERPROFILE: home, PI_OFFLINE: "1" });
  const pi = await import("@earendil-works/pi-coding-agent");

  const faux = fauxProvider();
  const given = script(faux);
  const credentials = new InMemoryCredentialStore();
  const modelRuntime = await pi.ModelRuntime.create({ credentials, refreshOnCreate: false });
  modelRuntime.registerNativeProvider(faux.provider);
  const { session } = await pi.createAgentSession({
    cwd: root,
    agentDir: home,
    model: faux.getModel(),
    modelRuntime,
    sessionManager: pi.SessionManager.inMemory(root),
    customTools: tools,
  });
  await session.prompt("Go");
  session.dispose();
  await modelRuntime.dispose();
  assertGiven(given);
});
