"""Any Hugging Face extractive QA model as the reader, with one pass for each question."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from despachante.models.inputs.reading import Answer, Reading, Sheet
from despachante.models.inputs.spans import best_spans, merged
from despachante.models.work import charge, give_way

WINDOW, OVERLAP, LONGEST_QUESTION, LONGEST_SPAN = 384, 96, 64, 40


class PerQuestionReader:
    def __init__(self, model: Any, tokenizer: Any) -> None:
        self._model = model
        self._tokenizer = tokenizer

    def read(self, command: str, sheets: Sequence[Sheet]) -> list[Reading]:
        return [Reading([self._answer(command, question.text) for question in sheet.questions]) for sheet in sheets]

    def _answer(self, command: str, question: str) -> Answer:
        asked = self._tokenizer(question, add_special_tokens=False, return_offsets_mapping=True)["offset_mapping"]
        inputs = self._tokenizer(
            question[: asked[LONGEST_QUESTION][0]] if len(asked) > LONGEST_QUESTION else question,
            command,
            truncation="only_second",
            max_length=WINDOW,
            stride=OVERLAP,
            padding=True,
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
            return_tensors="pt",
        )
        charge(inputs["input_ids"].numel())
        give_way()
        with torch.inference_mode():
            output = self._model(**{name: inputs[name] for name in self._tokenizer.model_input_names if name in inputs})
        spans = []
        for window, (start, end) in enumerate(zip(output.start_logits.numpy(), output.end_logits.numpy(), strict=True)):
            if own := [token for token, side in enumerate(inputs.sequence_ids(window)) if side == 1]:
                # By the SQuAD 2 convention, the first token stands for "not said".
                table = np.add.outer(start[own] - start[0], end[own] - end[0])
                table[~np.tri(len(own), k=LONGEST_SPAN, dtype=bool)] = -np.inf
                spans += best_spans(command, inputs["offset_mapping"][window, own].tolist(), table)
        return Answer(merged(spans))
