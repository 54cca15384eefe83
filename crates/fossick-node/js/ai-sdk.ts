// The tools as Vercel's AI SDK takes them. Nothing of it is imported, so it is no dependency.

import type { InputSchema } from "./apis.js";
import type { ToolResult, Tools } from "./tools.js";

/** Versions 6 and 7 both take this form of an image. */
type ImagePart = { type: "image-data"; mediaType: string; data: string };

type ModelOutput =
  | { type: "text"; value: string }
  | { type: "error-text"; value: string }
  | { type: "content"; value: ({ type: "text"; text: string } | ImagePart)[] };

/** An entry of the AI SDK's `tools`. Its output is the whole result. */
export interface AiSdkTool<Schema> {
  description: string;
  inputSchema: Schema;
  strict: false;
  execute(input: unknown, options: { abortSignal?: AbortSignal }): Promise<ToolResult>;
  toModelOutput(options: { output: ToolResult }): ModelOutput;
}

function toModelOutput({ output }: { output: ToolResult }): ModelOutput {
  const { isError, text } = output;
  if (isError) return { type: "error-text", value: text };
  if (output.images.length === 0) return { type: "text", value: text };
  const images = output.images.map((image): ImagePart => ({ type: "image-data", ...image }));
  // Models' APIs refuse a blank text block.
  return { type: "content", value: text.trim() ? [{ type: "text", text }, ...images] : images };
}

export function forAiSdk<Schema>(
  tools: Tools,
  jsonSchema: (schema: InputSchema) => Schema,
): Record<string, AiSdkTool<Schema>> {
  const set: Record<string, AiSdkTool<Schema>> = {};
  for (const { name, description, inputSchema } of tools.definitions("mcp")) {
    set[name] = {
      description,
      inputSchema: jsonSchema(inputSchema),
      // OpenAI's Responses API would otherwise make every argument required.
      strict: false,
      execute: (input, { abortSignal }) => tools.call(name, input, { signal: abortSignal }),
      toModelOutput,
    };
  }
  return set;
}
