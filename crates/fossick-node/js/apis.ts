// The shapes of each model API. The library makes them; these types fit the official SDKs' own.
// They are aliases, because an interface would not fit an SDK's `{ [key: string]: unknown }`.

/** An API, whose shapes definitions, calls and answers are in. */
export type Format =
  "mcp" | "anthropic" | "openai" | "openai_responses" | "gemini" | "gemini_interactions";

/** A model's call of one tool. */
export interface ToolCall {
  /** What its answer must quote. MCP's calls have none, and Gemini's may have none. */
  id: string | null;
  name: string;
  /** As `call` takes them. OpenAI's are a string that holds JSON. */
  arguments: unknown;
  /** The other fields that its answer depends on, such as `toolset_name` or `caller`. */
  extra?: Record<string, unknown>;
}

/** The JSON Schema of one argument. */
export type ArgumentSchema = {
  type?: "string" | "integer" | "boolean" | "array" | "object";
  description?: string;
  enum?: string[];
  items?: ArgumentSchema;
  anyOf?: ArgumentSchema[];
  additionalProperties?: true;
};

/** The JSON Schema of a tool's arguments. */
export type InputSchema = {
  type: "object";
  properties: Record<string, ArgumentSchema>;
  required: string[];
};

type Named = { name: string; description: string };

/** For each API, an entry of a request's `tools`. */
export interface Definitions {
  mcp: Named & { title: string; inputSchema: InputSchema; annotations: Record<string, boolean> };
  anthropic: Named & { input_schema: InputSchema };
  openai: { type: "function"; function: Named & { parameters: InputSchema } };
  openai_responses: Named & { type: "function"; parameters: InputSchema; strict: false };
  gemini: { functionDeclarations: (Named & { parametersJsonSchema: InputSchema })[] };
  gemini_interactions: Named & { type: "function"; parameters: InputSchema };
}

type Text = { type: "text"; text: string };
type MediaType = "image/png" | "image/jpeg" | "image/webp" | "image/gif";

type AnthropicResult = {
  type: "tool_result";
  tool_use_id: string;
  content: (
    | Text
    | { type: "image"; source: { type: "base64"; media_type: MediaType; data: string } }
  )[];
  is_error: boolean;
  toolset_name?: string;
};

type ResponsesPart =
  { type: "input_text"; text: string } | { type: "input_image"; image_url: string };

type GeminiResponse = {
  id?: string;
  name: string;
  response: { output: string } | { error: string };
  parts?: { inlineData: { mimeType: MediaType; data: string } }[];
};

/** For each API, a message that answers tool calls. MCP's is the result of one call. */
export interface Messages {
  mcp: { content: (Text | { type: "image"; data: string; mimeType: string })[]; isError: boolean };
  anthropic: { role: "user"; content: AnthropicResult[] };
  openai:
    | { role: "tool"; tool_call_id: string; content: string }
    | { role: "user"; content: (Text | { type: "image_url"; image_url: { url: string } })[] };
  openai_responses: {
    type: "function_call_output";
    call_id: string;
    output: string | ResponsesPart[];
    caller?: { type: "direct" } | { type: "program"; caller_id: string };
  };
  gemini: { role: "user"; parts: { functionResponse: GeminiResponse }[] };
  gemini_interactions: {
    type: "function_result";
    call_id: string;
    name: string;
    result: string | (Text | { type: "image"; mime_type: MediaType; data: string })[];
    is_error: boolean;
  };
}
