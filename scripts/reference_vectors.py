"""Writes tests/api/reference_vectors.json: what the default encoder gives under ONNX Runtime and Hugging Face's
own tokenizer. The encoder's test compares ours with these.

    pip install huggingface_hub onnxruntime 'tokenizers>=1' && python scripts/reference_vectors.py
"""

import json
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from onnxruntime import InferenceSession
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
TARGET = Path(__file__).parent.parent / "tests" / "api" / "reference_vectors.json"
TEXTS = [
    "A night tram derailed on the viaduct.",
    "Café owners in İzmir can't believe it: prices up 12.5%, “unaffordability” everywhere… wow🎉 🎉",
    "",
    "Tokyo (東京) says\u00a0no\u200b to\tthe $5+ fee^2 | co\u00adoperation "
    + "a" * 120,
    "Engineers checked every rail of the line before dawn. " * 20,
]


def main() -> None:
    network = InferenceSession(hf_hub_download(MODEL, "onnx/model_quantized.onnx"))
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.padding = None
    compiled = tokenizer.compile()
    lines = []
    for text in TEXTS:
        ids = np.array([compiled.encode(text).ids], dtype=np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        mean = network.run(None, inputs)[0][0].mean(axis=0)
        vector = [round(float(value), 4) for value in mean / np.linalg.norm(mean)]
        lines.append(json.dumps({"text": text, "vector": vector}, ensure_ascii=False))
    TARGET.write_text("[\n" + ",\n".join(lines) + "\n]\n", "utf-8")


if __name__ == "__main__":
    main()
