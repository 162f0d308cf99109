"""Write reference.json with sentence-transformers, so that the encoders are checked where it is not installed."""

import json
from pathlib import Path

from sentence_transformers import SentenceTransformer

from tests.embed.samples import TEXTS
from tests.embed.support import PUBLISHED


def main():
    model = SentenceTransformer(PUBLISHED, device="cpu")
    rows = [
        {"text": text, "ids": model.tokenizer(text)["input_ids"], "vector": [round(value, 4) for value in vector]}
        for text, vector in zip(TEXTS, model.encode(TEXTS).tolist())
    ]
    lines = ",\n".join(json.dumps(row, separators=(",", ":")) for row in rows)
    Path(__file__).with_name("reference.json").write_text(f"[\n{lines}\n]\n")


if __name__ == "__main__":
    main()
