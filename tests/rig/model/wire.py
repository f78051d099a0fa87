"""OpenAI's Chat and Responses formats, and Anthropic's Messages, as far as a script needs them."""

import json
import re
from dataclasses import dataclass, field
from functools import cached_property

from tests.rig.calls import Reply


@dataclass
class Request:
    body: dict = field(repr=False)
    # By the names that the model is to call them by.
    offered: list
    results: list

    @property
    def tools(self):
        return sorted(re.sub("^(mcp__onrecord__|onrecord-)", "", name) for name in self.offered)

    @cached_property
    def asks_for_caching(self):
        return bool(
            re.search('"(cache_control|prompt_cache_key|prompt_cache_options)"', json.dumps(self.body))
        )

    @cached_property
    def text(self):
        """All that the model was sent."""
        # In the order in which a provider caches it.
        parts = sorted(self.body.items(), key=lambda part: part[0] in ("messages", "input"))
        return "\n".join(_strings(dict(parts)))

    def name_of(self, tool):
        names = (f"mcp__onrecord__{tool}", f"onrecord-{tool}")
        return next((name for name in names if name in self.offered), tool)

    @property
    def call_id(self):
        return f"call_{len(self.results)}"


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)


def _text(content):
    return content if isinstance(content, str) else "\n".join(part.get("text", "") for part in content)


def _stream(*events):
    lines = (
        f"event: {event['type']}\ndata: {json.dumps(event)}"
        if "type" in event
        else f"data: {json.dumps(event)}"
        for event in events
    )
    return Reply(
        200, "".join(f"{line}\n\n" for line in lines).encode(), {"Content-Type": "text/event-stream"}
    )


class Chat:
    @staticmethod
    def read(body):
        results = [_text(each["content"]) for each in body["messages"] if each["role"] == "tool"]
        return Request(body, [tool["function"]["name"] for tool in body.get("tools", ())], results)

    @staticmethod
    def write(request, step, tokens, cached):
        message, reason = {"role": "assistant", "content": step}, "stop"
        if not isinstance(step, str):
            function = {"name": request.name_of(step.tool), "arguments": json.dumps(step.arguments)}
            call = {"index": 0, "id": request.call_id, "type": "function", "function": function}
            message, reason = {"role": "assistant", "content": None, "tool_calls": [call]}, "tool_calls"
        usage = {"prompt_tokens": tokens - 10, "completion_tokens": 10, "total_tokens": tokens}
        usage["prompt_tokens_details"] = {"cached_tokens": cached}
        shared = {"id": "chat", "created": 1, "model": request.body["model"], "usage": usage}
        choice = {"index": 0, "finish_reason": reason}
        if request.body.get("stream"):
            return _stream(
                shared | {"object": "chat.completion.chunk", "choices": [choice | {"delta": message}]}
            )
        return Reply(200, shared | {"object": "chat.completion", "choices": [choice | {"message": message}]})


class Messages:
    @staticmethod
    def read(body):
        parts = [
            part for each in body["messages"] if isinstance(each["content"], list) for part in each["content"]
        ]
        results = [_text(part["content"]) for part in parts if part["type"] == "tool_result"]
        return Request(body, [tool["name"] for tool in body.get("tools", ())], results)

    @staticmethod
    def write(request, step, tokens, cached):
        if isinstance(step, str):
            block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}
        else:
            block = {
                "type": "tool_use",
                "id": request.call_id,
                "name": request.name_of(step.tool),
                "input": {},
            }
            delta = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}
        message = {"id": f"msg_{request.call_id}", "type": "message", "role": "assistant", "content": []}
        fresh = "cache_creation_input_tokens" if request.asks_for_caching else "input_tokens"
        usage = {"input_tokens": 0, fresh: tokens - 10 - cached, "cache_read_input_tokens": cached}
        usage["output_tokens"] = 10
        ending = {"stop_reason": "end_turn" if isinstance(step, str) else "tool_use", "stop_sequence": None}
        return _stream(
            {"type": "message_start", "message": message | {"model": request.body["model"], "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": ending, "usage": {"output_tokens": 10}},
            {"type": "message_stop"},
        )


class Responses:
    @staticmethod
    def read(body):
        added = [
            tool for item in body["input"] if item.get("type") == "additional_tools" for tool in item["tools"]
        ]
        offered = [
            f"{tool['name']}__{inner['name']}".removeprefix("functions__")
            if inner is not tool
            else tool.get("name", tool["type"])
            for tool in [*(body.get("tools") or ()), *added]
            for inner in tool.get("tools", [tool])
        ]
        results = [
            _text(item["output"]) for item in body["input"] if item.get("type") == "function_call_output"
        ]
        return Request(body, offered, results)

    @staticmethod
    def write(request, step, tokens, cached):
        if isinstance(step, str):
            item = {
                "type": "message",
                "role": "assistant",
                "content": [{"type": "output_text", "text": step}],
            }
        else:
            item = {"type": "function_call", "call_id": request.call_id, "name": step.tool}
            item |= {"arguments": json.dumps(step.arguments)}
            item |= {"namespace": "mcp__onrecord"} if request.name_of(step.tool) != step.tool else {}
        usage = {"input_tokens": tokens - 10, "output_tokens": 10, "total_tokens": tokens}
        usage["input_tokens_details"] = {"cached_tokens": cached}
        return _stream(
            {"type": "response.created", "response": {"id": "response"}},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": "response", "usage": usage}},
        )


FORMS = {"/v1/chat/completions": Chat, "/v1/messages": Messages, "/v1/responses": Responses}
