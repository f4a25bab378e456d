"""Print what the transformers library computes for each model in a folder, as JSON.

To write reference.json again, in the folder of the package encoder, with torch and transformers installed:

    go test -run TestAgreesWithTransformers -write-models /tmp/tiny
    python testdata/reference.py /tmp/tiny > testdata/reference.json
"""

# mypy: disable-error-code="import-not-found"

import argparse
import json
import random
from pathlib import Path
from typing import TypedDict

import torch
from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification


class Case(TypedDict):
    model: str
    ids: list[int]
    type_ids: list[int]
    pooled: list[float]
    logits: list[float]


def rounded(values: list[float]) -> list[float]:
    return [round(value, 6) for value in values]


def cases(folder: Path, lengths: list[int]) -> list[Case]:
    config = AutoConfig.from_pretrained(folder)
    classifies = config.architectures[0].endswith("ForSequenceClassification")
    loader = AutoModelForSequenceClassification if classifies else AutoModel
    model = loader.from_pretrained(folder).eval()
    generator = random.Random(1)

    results: list[Case] = []
    for length in lengths:
        ids = [generator.randrange(config.vocab_size) for _ in range(length)]
        if length > 2:
            # RoBERTa counts positions differently after a padding token.
            ids[2] = config.pad_token_id
        type_ids = [int(config.type_vocab_size > 1 and i > length // 3) for i in range(length)]
        output = model(
            input_ids=torch.tensor([ids]),
            token_type_ids=torch.tensor([type_ids]),
            output_hidden_states=True,
        )
        pooled = output.hidden_states[-1][0].mean(dim=0).tolist()
        logits = output.logits[0].tolist() if classifies else []
        results.append(
            Case(model=folder.name, ids=ids, type_ids=type_ids, pooled=rounded(pooled), logits=rounded(logits))
        )
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description="Print what transformers computes for each model in a folder.")
    parser.add_argument("models", type=Path)
    parser.add_argument("--lengths", type=int, nargs="+", default=[1, 5, 17, 64])
    arguments = parser.parse_args()

    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    folders = sorted(arguments.models.iterdir())
    lines = [json.dumps(case) for folder in folders for case in cases(folder, arguments.lengths)]
    print("[\n" + ",\n".join(lines) + "\n]")


if __name__ == "__main__":
    main()
