"""The least that a small generative model costs: it sees only the right tools, and writes no token too many."""

import json

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer
from transformers.utils import logging

from despachante.models.files.hub import pull, source
from despachante.training.evaluation.cases import Case

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


class Writer:
    def __init__(self) -> None:
        logging.disable_progress_bar()
        folder = pull(source(MODEL))
        self._tokenizer = AutoTokenizer.from_pretrained(folder)
        self._model = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)

    def write(self, case: Case) -> None:
        """Generates as many tokens as the right calls have. What it writes is not scored."""
        calls = [
            {"name": call.name, "arguments": {name: own[0] for name, own in call.arguments.items() if None not in own}}
            for call in case.expect
        ]
        tools = [tool for tool in case.tools if any(call.name == tool.name for call in case.expect)] or case.tools[:1]
        offered = [{"name": t.name, "description": t.description, "parameters": t.schema} for t in tools]
        messages = [
            {"role": "system", "content": f"Answer with calls, in JSON, to: {json.dumps(offered, ensure_ascii=False)}"},
            {"role": "user", "content": case.command},
        ]
        prompt = self._tokenizer.apply_chat_template(messages, add_generation_prompt=True, return_tensors="pt")
        length = len(self._tokenizer.encode(json.dumps(calls, ensure_ascii=False)))
        self._model.generate(**prompt, do_sample=False, min_new_tokens=length, max_new_tokens=length)
