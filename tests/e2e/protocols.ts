/**
 * The model APIs that the clients speak, as far as a script of tool calls needs them.
 *
 * `reply(call)` gives the server-sent events for a tool call, or without one for the text that ends a turn.
 * `results(body)` gives the tool results in a request, oldest first.
 *
 * @module
 */

export const anthropic = {
  route: /\/v1\/messages$/,
  results: ({ messages }) => messages.flatMap(({ content }) => content).filter(({ type }) => type === "tool_result"),
  reply(call) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const [block, delta] = call
      ? [
        { type: "tool_use", id: call.id, name: call.name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(call.args) },
      ]
      : [{ type: "text", text: "" }, { type: "text_delta", text: "Done." }];
    const message = { id: `msg_${crypto.randomUUID()}`, type: "message", role: "assistant", content: [], usage };
    return [
      { type: "message_start", message: { ...message, model: "mock" } },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },
};

export const responses = {
  route: /\/v1\/responses$/,
  results: ({ input }) => input.filter(({ type }) => type?.endsWith("_call_output")),
  reply(call) {
    const named = { call_id: call?.id, name: call?.name };
    const item = !call
      ? { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] }
      : typeof call.args === "string"
      ? { type: "custom_tool_call", ...named, input: call.args }
      : { type: "function_call", ...named, arguments: JSON.stringify(call.args) };
    const response = { id: crypto.randomUUID() };
    return [
      { type: "response.created", response },
      { type: "response.output_item.done", item },
      { type: "response.completed", response },
    ];
  },
};

export const google = {
  route: /:streamGenerateContent$/,
  results: ({ contents }) => contents.flatMap(({ parts }) => parts).filter((part) => part.functionResponse),
  reply(call) {
    const parts = [call ? { functionCall: call } : { text: "Done." }];
    return [{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] }];
  },
};

export const chat = {
  route: /\/v1\/chat\/completions$/,
  results: ({ messages }) => messages.filter(({ role }) => role === "tool"),
  reply(call) {
    const called = { name: call?.name, arguments: JSON.stringify(call?.args) };
    const delta = call
      ? { role: "assistant", tool_calls: [{ index: 0, id: call.id, type: "function", function: called }] }
      : { role: "assistant", content: "Done." };
    const choices = [{ index: 0, delta, finish_reason: call ? "tool_calls" : "stop" }];
    return [{ id: crypto.randomUUID(), object: "chat.completion.chunk", created: 0, model: "mock", choices }, "[DONE]"];
  },
};
