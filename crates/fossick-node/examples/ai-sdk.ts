// An agent in Vercel's AI SDK, with a script in place of the model.
//
// Compile it with `tsc` in a project that has `fossick` and `ai`, and run it in `fixtures/examples`
// of the repository. `check.sh` does that.

import { generateText, jsonSchema, stepCountIs } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { Engine, Tools } from "fossick";

const usage = {
  inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 0, text: 0, reasoning: 0 },
};

function call(toolCallId: string, toolName: string, input: object) {
  return { type: "tool-call" as const, toolCallId, toolName, input: JSON.stringify(input) };
}

/** It makes three calls at once, and then says what it was given. */
const model = new MockLanguageModelV3({
  async doGenerate({ prompt }) {
    const last = prompt.at(-1);
    if (last?.role !== "tool") {
      const content = [
        call("1", "grep", { pattern: "class App" }),
        call("2", "read_file", { target_file: "logo.png" }),
        call("3", "read_file", { target_file: "missing" }),
      ];
      return { content, finishReason: { unified: "tool-calls", raw: "" }, usage, warnings: [] };
    }
    const lines: string[] = [];
    for (const part of last.content) {
      if (part.type !== "tool-result") continue;
      if (part.output.type === "text") lines.push(part.output.value);
      if (part.output.type === "error-text") lines.push("an error");
      if (part.output.type !== "content") continue;
      for (const item of part.output.value) {
        if ("mediaType" in item) lines.push(`an ${item.mediaType}`);
      }
    }
    const content = [{ type: "text" as const, text: `I was given ${lines.join(", ")}.` }];
    return { content, finishReason: { unified: "stop", raw: "" }, usage, warnings: [] };
  },
});

using engine = new Engine(".");
const { text } = await generateText({
  model,
  tools: new Tools(engine).forAiSdk(jsonSchema),
  prompt: "Show me the app and its logo.",
  stopWhen: stepCountIs(10),
});
console.log(text);
