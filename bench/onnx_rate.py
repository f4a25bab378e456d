"""Print ONNX Runtime's rate on one core, for the sequences of the encoder's BenchmarkEncode.

It needs onnxruntime and numpy, and a float32 ONNX export of the model:

    python bench/onnx_rate.py model.onnx
    go test -tags models -run '^$' -bench Encode/all-MiniLM ./internal/adapter/infer/encoder

The sequences of a batch have one length, so nothing is padded. Rates are for each second of CPU time.
"""

# mypy: disable-error-code="import-not-found, import-untyped"

import argparse
import time
from pathlib import Path

import numpy as np
import onnxruntime

LENGTHS = (30, 125, 250)
BATCH_SIZES = (1, 2, 4, 8, 16, 32)


def open_session(model: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def tokens_a_second(session: onnxruntime.InferenceSession, length: int, batch_size: int, seconds: float) -> float:
    tokens = batch_size * length
    ids = (1000 + np.arange(tokens, dtype=np.int64) * 7919 % 20000).reshape(batch_size, length)
    known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    inputs = {wanted.name: known[wanted.name] for wanted in session.get_inputs()}
    session.run(None, inputs)  # the first run of a shape allocates

    runs = 0
    start = time.process_time()
    while time.process_time() - start < seconds:
        session.run(None, inputs)
        runs += 1
    return runs * tokens / (time.process_time() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description="Print ONNX Runtime's rate on one core.")
    parser.add_argument("model", type=Path, help="an ONNX file")
    parser.add_argument("--seconds", type=float, default=1.0, help="of CPU time for each measurement")
    arguments = parser.parse_args()

    session = open_session(arguments.model)
    print(f"ONNX Runtime {onnxruntime.__version__}")
    for length in LENGTHS:
        rate, size = max((tokens_a_second(session, length, size, arguments.seconds), size) for size in BATCH_SIZES)
        print(f"tokens={length}\t{rate:.0f} tokens/s\tin batches of {size}")


if __name__ == "__main__":
    main()
