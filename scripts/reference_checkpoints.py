"""Writes tests/api/reference_checkpoints.json: what the two trainable encoders give under Hugging Face's transformers.
The encoder's test compares ours with these.

    pip install torch transformers && python scripts/reference_checkpoints.py
"""

import json
from pathlib import Path

from transformers import AutoModel, AutoTokenizer

TARGET = Path(__file__).parent.parent / "tests" / "api" / "reference_checkpoints.json"
TEXTS = {
    "sentence-transformers/all-MiniLM-L6-v2": ["A night tram derailed on the viaduct."],
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": [
        "Gece tramvayı İzmir'de raydan çıktı: 12,5 km… “şok” 🎉",
        "東京で電車が脱線、Ｐａｒｉｓ и Москва",
        "Los ingenieros revisaron cada raíl antes del amanecer. " * 20,
    ],
}


def main() -> None:
    lines = []
    for name, texts in TEXTS.items():
        tokenizer, model = (
            kind.from_pretrained(name) for kind in (AutoTokenizer, AutoModel)
        )
        for text in texts:
            ids = tokenizer(text, truncation=True, max_length=128, return_tensors="pt")
            mean = model(input_ids=ids["input_ids"]).last_hidden_state[0].mean(dim=0)
            vector = [round(value, 4) for value in (mean / mean.norm()).tolist()]
            reference = {"model": name, "text": text, "vector": vector}
            lines.append(json.dumps(reference, ensure_ascii=False))
    TARGET.write_text("[\n" + ",\n".join(lines) + "\n]\n", "utf-8")


if __name__ == "__main__":
    main()
