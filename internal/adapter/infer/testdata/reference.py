"""Write reference.json: what Hugging Face's tokenizers and transformers give for the cases in cases.json.

Needs torch and transformers, and the folder that `krawl models pull` has filled:

    python reference.py MODELS_DIR
"""

# mypy: disable-error-code="import-not-found"

import json
import sys
from pathlib import Path
from typing import TypedDict

import torch
from tokenizers import Encoding, Tokenizer
from transformers import AutoModel, AutoModelForSequenceClassification

HERE = Path(__file__).parent
EMBEDDERS = ["all-MiniLM-L6-v2", "paraphrase-multilingual-MiniLM-L12-v2"]
RERANKERS = ["ms-marco-MiniLM-L6-v2", "mmarco-mMiniLMv2-L12-H384-v1"]
ENTAILER = "nli-deberta-v3-xsmall"

EMBEDDER_TOKENS = 256
RERANKER_TOKENS = 320
QUESTION_TOKENS = 64
ENTAILER_TOKENS = 512
# Each of a vector's components depends on the whole computation, so a few of them are proof enough.
KEPT_COMPONENTS = 16


class Case(TypedDict):
    """A text, and a question or statement about it. The text is repeated `repeat` times."""

    text: str
    query: str
    repeat: int


class Result(TypedDict):
    """A model's input for one case, and its output."""

    ids: list[int]
    second_type: int  # how many of the tokens, at the end, have type id 1
    truncated: bool
    output: list[float]


def read_tokenizer(folder: Path) -> Tokenizer:
    """Read a tokeniser in which no text can become a special token."""
    spec = json.loads((folder / "tokenizer.json").read_text(encoding="utf-8"))
    spec["padding"] = None
    spec["truncation"] = None
    if spec["model"]["type"] == "Unigram":
        # Unigram would still find them among its pieces, which SentencePiece itself never does.
        # No word holds a space, so these pieces no longer match.
        special = {token["content"] for token in spec["added_tokens"]}
        for entry in spec["model"]["vocab"]:
            if entry[0] in special:
                entry[0] = " " + entry[0]
    spec["added_tokens"] = []
    return Tokenizer.from_str(json.dumps(spec))


def tokens(tokenizer: Tokenizer, text: str, limit: int) -> Encoding:
    encoding = tokenizer.encode(text, add_special_tokens=False)
    encoding.truncate(limit)
    return encoding


def inputs(encoding: Encoding) -> dict[str, torch.Tensor]:
    return {
        "input_ids": torch.tensor([encoding.ids]),
        "token_type_ids": torch.tensor([encoding.type_ids]),
    }


def result(encoding: Encoding, output: torch.Tensor) -> Result:
    return {
        "ids": encoding.ids,
        "second_type": sum(encoding.type_ids),
        "truncated": bool(encoding.overflowing),
        "output": [round(value, 5) for value in output.tolist()],
    }


def embed(folder: Path, cases: list[Case]) -> list[Result]:
    tokenizer = read_tokenizer(folder)
    model = AutoModel.from_pretrained(folder)
    room = EMBEDDER_TOKENS - tokenizer.num_special_tokens_to_add(False)
    results = []
    for case in cases:
        encoding = tokenizer.post_process(tokens(tokenizer, case["text"] * case["repeat"], room))
        mean = model(**inputs(encoding)).last_hidden_state[0].mean(dim=0)
        results.append(result(encoding, (mean / mean.norm())[:KEPT_COMPONENTS]))
    return results


def rerank(folder: Path, cases: list[Case]) -> list[Result]:
    tokenizer = read_tokenizer(folder)
    model = AutoModelForSequenceClassification.from_pretrained(folder)
    room = RERANKER_TOKENS - tokenizer.num_special_tokens_to_add(True)
    results = []
    for case in cases:
        question = tokens(tokenizer, case["query"], QUESTION_TOKENS)
        text = tokens(tokenizer, case["text"] * case["repeat"], room - len(question))
        encoding = tokenizer.post_process(question, text)
        results.append(result(encoding, model(**inputs(encoding)).logits[0]))
    return results


def judge(folder: Path, cases: list[Case]) -> list[Result]:
    tokenizer = read_tokenizer(folder)
    tokenizer.enable_truncation(ENTAILER_TOKENS, strategy="only_first")
    model = AutoModelForSequenceClassification.from_pretrained(folder)
    order = [model.config.label2id[label] for label in ("entailment", "neutral", "contradiction")]
    results = []
    for case in cases:
        encoding = tokenizer.encode(case["text"] * case["repeat"], case["query"])
        results.append(result(encoding, model(**inputs(encoding)).logits[0].softmax(dim=0)[order]))
    return results


def main() -> None:
    models_dir = Path(sys.argv[1])
    cases: list[Case] = json.loads((HERE / "cases.json").read_text(encoding="utf-8"))
    torch.set_grad_enabled(False)
    runs = [(name, embed) for name in EMBEDDERS] + [(name, rerank) for name in RERANKERS] + [(ENTAILER, judge)]
    sections = []
    for name, run in runs:
        [weights] = models_dir.glob(f"*/{name}/resolve/*/model.safetensors")
        lines = [json.dumps(row, separators=(",", ":")) for row in run(weights.parent, cases)]
        sections.append(f'"{name}": [\n' + ",\n".join(lines) + "\n]")
    (HERE / "reference.json").write_text("{\n" + ",\n".join(sections) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
